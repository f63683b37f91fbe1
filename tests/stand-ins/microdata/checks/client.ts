import { onTestFinished } from "vitest";
import { startMicrodataStandIn } from "..";

export function form(fields: object) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) data.append(name, value);
  return data;
}

/** One call to a site. A body that is not a form or bytes is sent as JSON, and makes the call a POST. */
export async function call(url: string, key: string | undefined, body?, { method = "", headers = {} } = {}) {
  const isJson = body !== undefined && !(body instanceof FormData || body instanceof Uint8Array);
  const response = await fetch(url, {
    method: method || (body === undefined ? "GET" : "POST"),
    headers: { ...headers, ...(key && { "X-API-KEY": key }) },
    body: isJson ? JSON.stringify(body) : body,
    redirect: "manual",
  });
  const contentType = response.headers.get("content-type");
  const text = await response.text();
  return { status: response.status, contentType, text, json: contentType?.includes("json") && JSON.parse(text) };
}

/** Short ways to call an Editor and a NADA, real or not. */
export function callersOf({ editorUrl, key, nadaUrl, nadaKey }) {
  const caller = (base: string, key?: string) => (path: string, body?, how?) =>
    call(base + path, how?.key ?? key, body, how);
  return {
    editor: caller(`${editorUrl}/index.php/api/`, key),
    nada: caller(`${nadaUrl}/index.php/api/`, nadaKey),
    visitor: caller(`${nadaUrl}/index.php/`),
  };
}

/** A stand-in that lasts for this test. */
export async function openSites(options?: Parameters<typeof startMicrodataStandIn>[0]) {
  const standIn = await startMicrodataStandIn(options);
  onTestFinished(standIn.close);
  return { standIn, ...callersOf(standIn) };
}
