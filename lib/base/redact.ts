import { unescape } from "node:querystring";

const HIDDEN = "[hidden]";
const SECRET_VARIABLE = /(SECRET|PASSWORD|TOKEN|_KEY)$/;
/** Hiding every "postgres" or "test" would garble the log, and show what the secret is. */
const SHORTEST_SECRET = 9;

/** Tokens and download addresses are made at run time, so they can be known only by their shape. */
const SHAPES: [RegExp, string][] = [
  [/-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*?(-----END [A-Z ]*PRIVATE KEY-----|$)/g, HIDDEN],
  [/(:\/\/[^\s/:@]*:)[^\s/]*@/g, `$1${HIDDEN}@`],
  [/(:\/\/[^\s?"]{1,2000}\?)[^\s"]+/g, `$1${HIDDEN}`],
  [/\b(Bearer|Basic) [\w.~+/=-]{8,}/g, `$1 ${HIDDEN}`],
  [/\beyJ[\w-]+\.[\w-]+\.[\w-]*/g, HIDDEN],
  [/((?:\bsig|tempauth|token|secret|password|assertion|api-?key)(?:=|["']: ?["']))[^\s&"']+/gi, `$1${HIDDEN}`],
];

function secretsIn(env: Record<string, string | undefined>): string[] {
  const password = /^[^:]+:\/\/[^:]*:(.*)@/.exec(env.DATABASE_URL ?? "")?.[1];
  const signature = /[?&]sig=([^&]+)/.exec(env.GLD_TEAMS_WEBHOOK ?? "")?.[1];
  const named = Object.keys(env).flatMap((name) => (SECRET_VARIABLE.test(name) ? [env[name]] : []));
  return [password, signature, ...named]
    .flatMap((secret) => (secret ? [secret, encodeURIComponent(secret), unescape(secret)] : []))
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
}

/** For text that we did not write, such as a library's error, before it is logged, stored or sent. */
export function redact(text: string): string {
  const withoutOurs = secretsIn(process.env).reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
  return SHAPES.reduce((rest, [shape, replacement]) => rest.replace(shape, replacement), withoutOurs);
}
