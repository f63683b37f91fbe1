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

/** A stand-in that lasts for this test, and short ways to call it. */
export async function openSites(options?: Parameters<typeof startMicrodataStandIn>[0]) {
  const standIn = await startMicrodataStandIn(options);
  onTestFinished(standIn.close);
  const caller = (base: string, key?: string) => (path: string, body?, how?) => call(base + path, key, body, how);
  return {
    standIn,
    editor: caller(`${standIn.editorUrl}/index.php/api/`, standIn.key),
    nada: caller(`${standIn.nadaUrl}/index.php/api/`, standIn.nadaKey),
    visitor: caller(`${standIn.nadaUrl}/index.php/`),
  };
}
