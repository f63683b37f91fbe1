/** A file for the browser to save, or a 404 when there is none. */
export function download(
  content: string | Uint8Array<ArrayBuffer> | null | undefined,
  fileName: string,
  type: string,
): Response {
  if (content === null || content === undefined) return new Response("Not found.\n", { status: 404 });
  return new Response(content, {
    headers: {
      "Content-Type": typeof content === "string" ? `${type}; charset=utf-8` : type,
      "Content-Disposition": `attachment; filename="${fileName.replace(/[^\w.-]/g, "_")}"`,
      "Cache-Control": "no-store",
    },
  });
}
