/** @type {import("next").NextConfig} */
const config = {
  agentRules: false,
  poweredByHeader: false,
  // Over loopback, compressing pages only costs time. Otherwise it is the proxy's work.
  compress: false,
  // No page needs it, and it would cache images inside the installed package.
  images: { unoptimized: true },
  // `npm run typecheck` does this, and a first start should not wait for it.
  typescript: { ignoreBuildErrors: true },
  serverExternalPackages: ["i18n-iso-countries", "read-excel-file", "write-excel-file"],
  // A bulk approval names the hashes of every version in it.
  experimental: { serverActions: { bodySizeLimit: "8mb" } },
  instrumentationClientInject: ["./app/_shell/without-eval.ts"],
  redirects: async () => [
    { source: "/", destination: "/inbox", permanent: false },
    { source: "/favicon.ico", destination: "/icon.svg", permanent: true },
  ],
};

export default config;
