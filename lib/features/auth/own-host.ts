import { LOOPBACK, type EntraSettings } from "@/lib/core/settings/sign-in";

/**
 * Another site can point its own name at this server and so read its pages (DNS rebinding), but it cannot change the
 * name in the Host header. Ports are not compared, since proxies and tunnels change them.
 */
export function isOwnHost(host: string | undefined, entra: Pick<EntraSettings, "publicUrl"> | null): boolean {
  const name = host?.toLowerCase().replace(/:\d+$/, "") ?? "";
  return [LOOPBACK, "localhost", "[::1]", entra && new URL(entra.publicUrl).hostname].includes(name);
}
