import { randomBytes } from "node:crypto";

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
