/** @type {import("next").NextConfig} */
const config = {
  agentRules: false,
  poweredByHeader: false,
  // Pages are served over loopback, where compressing them only costs time.
  compress: false,
  // `npm run typecheck` does this, and a first start should not wait for it.
  typescript: { ignoreBuildErrors: true },
  serverExternalPackages: ["pg-boss", "i18n-iso-countries", "read-excel-file", "write-excel-file"],
  // A bulk approval names the hashes of every version in it.
  experimental: { serverActions: { bodySizeLimit: "8mb" } },
  redirects: async () => [
    { source: "/", destination: "/inbox", permanent: false },
    { source: "/favicon.ico", destination: "/icon.svg", permanent: true },
  ],
  headers: async () => [
    {
      source: "/:path*",
      headers: [
        { key: "X-Frame-Options", value: "DENY" },
        { key: "X-Content-Type-Options", value: "nosniff" },
        { key: "Referrer-Policy", value: "same-origin" },
      ],
    },
  ],
};

export default config;
