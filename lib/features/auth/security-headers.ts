import { randomBytes } from "node:crypto";
import { LOOPBACK, type EntraSettings } from "@/lib/core/settings/sign-in";

/** Only scripts that carry this response's nonce run, with those that they load. Nothing comes from another host. */
export function contentSecurityPolicy(): string {
  return [
    "default-src 'none'",
    `script-src 'nonce-${randomBytes(18).toString("base64")}' 'strict-dynamic'`,
    // Charts and dialogs add style elements that carry no nonce.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** The headers that are the same on every response. */
export const securityHeaders = (publicUrl: string): Record<string, string> => ({
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "X-Frame-Options": "DENY",
  ...(publicUrl.startsWith("https:") && { "Strict-Transport-Security": "max-age=31536000" }),
});

/**
 * Another site can point its own name at this server and so read its pages (DNS rebinding), but it cannot change the
 * name in the Host header. Ports are not compared, since proxies and tunnels change them.
 */
export function isOwnHost(host: string | undefined, entra: Pick<EntraSettings, "publicUrl"> | null): boolean {
  const name = host?.toLowerCase().replace(/:\d+$/, "") ?? "";
  return [LOOPBACK, "localhost", "[::1]", entra && new URL(entra.publicUrl).hostname].includes(name);
}
