/** PHP escapes slashes, which shows wherever one reply is quoted inside another. */
export const phpJson = (value: unknown) => JSON.stringify(value).replaceAll("/", "\\/");

export class Reply {
  constructor(
    readonly status: number,
    readonly headers: Record<string, string>,
    readonly body: string | Buffer = "",
  ) {}

  static json = (status: number, value: unknown) =>
    new Reply(status, { "content-type": "application/json; charset=utf-8" }, phpJson(value));

  static html = (status: number, text: string) =>
    new Reply(status, { "content-type": "text/html; charset=UTF-8" }, text);

  static download(name: string, bytes: Buffer) {
    const disposition = `attachment; filename="${encodeURI(name)}"`;
    return new Reply(200, { "content-type": "application/octet-stream", "content-disposition": disposition }, bytes);
  }
}

/** A failure. Unless it brings its own reply it is sent as 400 `failed`, be it "not found" or "no permission". */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly details: Record<string, unknown> = {},
    readonly reply?: Reply,
  ) {
    super(message);
  }
}

export const SUCCESS = { status: "success" };

export const failed = ({ message, details }: Refusal) => ({ status: "failed", message, ...details });
export const bareString = ({ message }: Refusal) => message;

export const refusalWith = (status: number, body: { message: string; [more: string]: unknown }) =>
  new Refusal(body.message, {}, Reply.json(status, body));

export function attempt<T>(work: () => T): T | Refusal {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** Runs `work`, and gives its refusal the form that this endpoint uses in place of the usual one. */
export function refusingAs<T>(form: (refusal: Refusal) => unknown, work: () => T): T {
  const outcome = attempt(work);
  if (!(outcome instanceof Refusal)) return outcome;
  throw new Refusal(outcome.message, outcome.details, outcome.reply ?? Reply.json(400, form(outcome)));
}

export const page = (status: number, title: string) =>
  Reply.html(status, `<!DOCTYPE html>\n<html lang="en">\n<head>\n<title>${title}</title>\n</head>\n</html>`);

export const notFoundPage = page(404, "404 Page Not Found");

/** What PHP prints for an exception that nothing caught, with status 200. */
export const crashPage = (message: string) =>
  Reply.html(200, `\n<div>\n<h4>An uncaught Exception was encountered</h4>\n<p>Message: ${message}</p>\n</div>`);
