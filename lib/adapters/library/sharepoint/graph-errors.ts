import { z } from "zod";
import { CuratorError } from "@/lib/base/errors";
import { replyJson } from "@/lib/base/read-reply";
import { LIBRARY_UNREACHABLE } from "@/lib/core/library-file";

const errorCode = z.string().regex(/^\w{1,60}$/);
const errorBody = z.object({ error: z.object({ code: errorCode }) });

export const isThrottling = (status: number): boolean => status === 429 || status === 503;

/** An answer of 400 or above. Its text is dropped, since that can quote a download address. */
export class GraphRefusal extends CuratorError {
  constructor(
    readonly status: number,
    readonly reason: string | null,
  ) {
    super(status === 401 || isThrottling(status) ? LIBRARY_UNREACHABLE : "SHAREPOINT_REFUSED", {
      message: `SharePoint answered ${status}${reason ? ` (${reason})` : ""}.`,
      nextStep: "If this continues, run `gld-curator doctor`, which says what is missing.",
      transient: true,
    });
  }
}

export async function refusalIn(response: Response): Promise<GraphRefusal> {
  const body = errorBody.safeParse(await replyJson(response).catch(() => null));
  return new GraphRefusal(response.status, body.data?.error.code ?? null);
}

export const isRefusal = (error: unknown, ...statuses: number[]): error is GraphRefusal =>
  error instanceof GraphRefusal && statuses.includes(error.status);

/** For `catch`: null in place of a refusal with one of these statuses. */
export const nullIf =
  (...statuses: number[]) =>
  (error: unknown): null => {
    if (isRefusal(error, ...statuses)) return null;
    throw error;
  };

const networkFailure = z.object({ cause: z.object({ code: errorCode }) });

/** " (ECONNRESET)". Nothing else of a failed fetch is kept, since it can hold the address. */
export function networkCodeOf(error: unknown): string {
  const code = networkFailure.safeParse(error).data?.cause.code;
  return code ? ` (${code})` : "";
}

export const unreachable = (message: string, nextStep: string, transient = false): CuratorError =>
  new CuratorError(LIBRARY_UNREACHABLE, { message, nextStep, transient });
