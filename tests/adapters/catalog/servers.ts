import { onTestFinished, vi } from "vitest";
import { editorCatalog } from "@/lib/adapters/catalog/editor/editor-catalog";
import { readEditorSettings } from "@/lib/core/settings/editor";
import { startMicrodataStandIn } from "@/tests/stand-ins/microdata";
import { anAdapterState, aStudy } from "./a-study";

const { env } = process;

/** The settings of real servers, or null. A run leaves studies named TEST_… there. */
export const realServers = env.GLD_TEST_EDITOR_URL && {
  env: {
    GLD_EDITOR_URL: env.GLD_TEST_EDITOR_URL,
    NADA_API_KEY: env.GLD_TEST_EDITOR_KEY,
    GLD_EDITOR_CONNECTION: env.GLD_TEST_EDITOR_CONNECTION,
    GLD_EDITOR_COLLECTION: env.GLD_TEST_EDITOR_COLLECTION,
    GLD_NADA_COLLECTION: env.GLD_TEST_NADA_COLLECTION,
  },
  nadaKey: env.GLD_TEST_NADA_ADMIN_KEY,
  otherKey: env.GLD_TEST_EDITOR_OTHER_KEY,
};

export const catalogOn = (servers, settings = {}, adapterState = anAdapterState()) =>
  editorCatalog(readEditorSettings({ ...servers.env, ...settings }), adapterState);

/** A stand-in for this test alone. */
export async function onStandIn(options) {
  const [standIn, adapterState] = [await startMicrodataStandIn(options), anAdapterState()];
  onTestFinished(standIn.close);
  return { standIn, adapterState, catalog: catalogOn(standIn, {}, adapterState), study: aStudy() };
}

const plainFetch = fetch;

/** Looks at the servers, and changes them, without the adapter. */
export function bystander({ env, nadaKey }) {
  async function call(site, key, path, body, method = body ? "POST" : "GET") {
    const headers = { ...(key && { "X-API-KEY": key }), "Content-Type": "application/json" };
    return (await plainFetch(`${site}/index.php/api/${path}`, { method, headers, body: JSON.stringify(body) })).text();
  }
  const editor = async (path, body, key = env.NADA_API_KEY) =>
    JSON.parse(await call(env.GLD_EDITOR_URL, key, path, body));
  const nadaSite = async () =>
    (await editor("catalog_connections")).connections.find(({ id }) => id == env.GLD_EDITOR_CONNECTION).url;
  return {
    editor,
    visitor: async (path) => call(await nadaSite(), null, path),
    nada: async (path, body, method) => JSON.parse(await call(await nadaSite(), nadaKey, path, body, method)),
    projectOf: async (idno) => (await editor(`editor/basic_info/${idno}`)).project?.id,
  };
}

/** Passes the adapter's calls through `relay(call, send)` for the rest of the test, and returns those that it made. */
export function intercept(relay = (_call, send) => send()) {
  const calls = [];
  const spy = vi.spyOn(globalThis, "fetch").mockImplementation(async (url, init) => {
    const call = { method: init.method ?? "GET", path: url.replace(/^.*?index\.php\/(api\/)?/, ""), init };
    return relay(call, () => (calls.push(call), plainFetch(url, init)));
  });
  onTestFinished(() => spy.mockRestore());
  return calls;
}
