// One signed-in session, which makes the requests that a browser would.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./setting.js";

const PATIENCE_MS = 300_000;

const actions = JSON.parse(readFileSync(join(root, ".next/server/server-reference-manifest.json"), "utf8")).node;
const actionId = (name) => Object.keys(actions).find((id) => actions[id].exportedName === name);

const cookiesOf = (response) =>
  response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(";")[0])
    .join("; ");

async function redeem({ origin, searchParams }) {
  const form = await fetch(`${origin}/api/auth/csrf`);
  const body = new URLSearchParams({ ...(await form.json()), token: searchParams.get("token") });
  const headers = { cookie: cookiesOf(form) };
  return cookiesOf(
    await fetch(`${origin}/api/auth/callback/link`, { method: "POST", body, headers, redirect: "manual" }),
  );
}

export async function signIn(link) {
  const url = new URL(link);
  const cookie = await redeem(url);

  async function request(path, { headers, ...rest } = {}) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(url.origin + path, { headers: { cookie, ...headers }, signal, ...rest });
    const text = await response.text();
    if (response.status !== 200 || response.url !== url.origin + path) {
      const isRefresh = response.status === 200 && new URL(response.url).searchParams.has("_rsc");
      if (!isRefresh) throw new Error(`${path} answered ${response.status} from ${response.url}`);
    }
    // A page that fails once it has begun to stream still has status 200.
    if (/\b[\da-f]+:E\{\\?"digest/.test(text)) throw new Error(`${path} ended in an error`);
    return text;
  }

  /** Calls a server action. The reply has a row a line, and row 0 names the one with the answer. */
  async function call(name, ...args) {
    const headers = { "next-action": actionId(name), origin: url.origin };
    const reply = await request("/inbox", { method: "POST", headers, body: JSON.stringify(args) });
    const row = (id) => JSON.parse(new RegExp(`^${id}:(.*)`, "m").exec(reply)[1]);
    const answer = row(row(0).a.replace("$@", ""));
    if (!answer.ok) throw new Error(`${name} was refused: ${answer.message}`);
    return answer.value;
  }

  return {
    call,
    open: (path) => request(path),
    refresh: (path) => request(path, { headers: { rsc: "1" } }),
    act: (command, input) => call("performCommand", command, input),
    /** As a dialog does: it shows the consequences first. */
    async confirm(command, input) {
      const { lastEvent } = await call("previewCommand", command, input);
      return call("performCommand", command, input, lastEvent);
    },
  };
}
