/** Text for the browser to save, or a 404 when there is none. */
export const download = (text: string | null | undefined, fileName: string, type: string): Response =>
  typeof text === "string"
    ? new Response(text, {
        headers: {
          "Content-Type": `${type}; charset=utf-8`,
          "Content-Disposition": `attachment; filename="${fileName.replace(/[^\w.-]/g, "_")}"`,
          "Cache-Control": "no-store",
        },
      })
    : new Response("Not found.\n", { status: 404 });
