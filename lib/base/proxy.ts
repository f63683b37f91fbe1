import { refusal } from "./errors";

type Environment = Record<string, string | undefined>;

/** Keys and tokens may go there without TLS, so they must not leave this machine. */
const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];
const PROXY_VARIABLES = ["HTTPS_PROXY", "HTTP_PROXY"];

const valueOf = (env: Environment, name: string): string => env[name.toLowerCase()] || env[name] || "";

/** The error never quotes the value, which may hold a password. */
function readProxy(env: Environment, name: string): string | null {
  const value = valueOf(env, name);
  if (!value) return null;
  const address = value.includes("://") ? value : `http://${value}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return address;
  throw refusal(
    "BAD_SETTINGS",
    `${name} must be a web address, such as http://proxy.example.org:8080.`,
    "Correct the setting and start again.",
  );
}

export function assertProxiesUsable(env: Environment): void {
  for (const name of PROXY_VARIABLES) readProxy(env, name);
}

/** An entry of NO_PROXY is `*`, or a host with the names under it, at one port if it gives one. */
function covers(entry: string, { hostname, port, protocol }: URL): boolean {
  const name = entry.toLowerCase().replace(/^\*?\./, "");
  const spellings = [hostname, `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`];
  return name === "*" || spellings.some((host) => `.${host}`.endsWith(`.${name}`));
}

/** Null for a direct call. Sign-in does not use `fetch`, and both ask here so that they cannot disagree. */
export function proxyFor(address: string | URL, env: Environment): string | null {
  const url = new URL(address);
  const exceptions = valueOf(env, "NO_PROXY").match(/[^,\s]+/g) ?? [];
  if (LOOPBACK.includes(url.hostname) || exceptions.some((entry) => covers(entry, url))) return null;
  return readProxy(env, url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY");
}

/** Node's own `fetch` ignores these variables. Each process calls this before its first request. */
export async function routeFetchThroughProxies(env: Environment): Promise<void> {
  if (!PROXY_VARIABLES.some((name) => valueOf(env, name))) return;
  const { Agent, Pool, ProxyAgent, setGlobalDispatcher } = await import("undici");
  setGlobalDispatcher(
    new Agent({
      factory(origin, options) {
        const proxy = proxyFor(origin, env);
        return proxy ? new ProxyAgent(proxy) : new Pool(origin, options);
      },
    }),
  );
}
