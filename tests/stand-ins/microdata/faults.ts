import type { IncomingHttpHeaders } from "node:http";
import { crashPage, Reply } from "./reply";

export type Call = {
  service: "editor" | "nada";
  method: string;
  /** What follows `/index.php/api/`, with the query: "jobs?project_id=1". */
  path: string;
  headers: IncomingHttpHeaders;
  /** The JSON, or the form's text fields. */
  body;
};

const replies = {
  "html-200": crashPage("Unexpected error"),
  "empty-500": Reply.html(500, ""),
  "gateway-502": Reply.html(502, "<h1>Bad Gateway</h1>"),
};

/** Only "cut-after" lets the call take effect. An object is sent as the reply. */
export type Fault = "cut-before" | "cut-after" | "stall" | keyof typeof replies | { status: number; json: unknown };

/** `number` counts the calls to both sites from 1. The call waits for a promise, so a test can act in between. */
type Hook = (call: Call, number: number) => Fault | void | Promise<Fault | void>;

/** The log of calls from outside, and the ways to spoil them. What the Editor asks of NADA does not pass here. */
export class Faults {
  readonly calls: Call[] = [];
  hook: Hook | null = null;
  private readonly planned: { pattern: RegExp; fault: Fault }[] = [];

  /** Spoils the next call whose "METHOD path" matches, once. */
  failNext(pattern: RegExp, fault: Fault) {
    this.planned.push({ pattern, fault });
  }

  async around(call: Call, answer: () => Promise<Reply>): Promise<Reply | "cut" | "stall"> {
    const number = this.calls.push(call);
    const fault = (await this.hook?.(call, number)) ?? this.takePlanned(call);
    if (!fault) return answer();
    if (typeof fault === "object") return Reply.json(fault.status, fault.json);
    if (fault === "cut-after") await answer();
    if (fault === "cut-after" || fault === "cut-before") return "cut";
    return fault === "stall" ? fault : replies[fault];
  }

  private takePlanned({ method, path }: Call) {
    const at = this.planned.findIndex(({ pattern }) => pattern.test(`${method} ${path}`));
    return at < 0 ? undefined : this.planned.splice(at, 1)[0].fault;
  }
}
