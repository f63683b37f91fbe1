import { z } from "zod";
import { appToken } from "@/lib/adapters/entra/app-token";
import { requireListable } from "@/lib/adapters/library/item-limit";
import { CuratorError } from "@/lib/base/errors";
import { replyJson } from "@/lib/base/read-reply";
import type { AdapterState } from "@/lib/core/adapter-state";
import type { ServicePrincipal } from "@/lib/core/settings/service-principal";
import { GraphRefusal, isRefusal, isThrottling, networkCodeOf, refusalIn, unreachable } from "./graph-errors";
import { sharedPause, type Clock } from "./pause";

/** SharePoint throttles traffic that is named in this form last. */
const USER_AGENT = "NONISV|WorldBank|GLDCurator/1.0";
const TIMEOUT_MS = 120_000;
const MAX_REDIRECTS = 3;

export type Connection = { principal: ServicePrincipal; adapterState: AdapterState; clock: Clock };
export type Patience = { attempts: number; longestWaitMs: number };

/** Microsoft Graph, with retries and throttling dealt with. A path starts after /v1.0; a link is one that Graph gave. */
export type Graph = {
  origin: string;
  token(): Promise<string>;
  get<Reply>(pathOrLink: string, schema: z.ZodType<Reply>): Promise<Reply>;
  /** Every page of a collection. */
  getAll<Item>(pathOrLink: string, item: z.ZodType<Item>): Promise<{ items: Item[]; deltaLink?: string }>;
  /** A file's bytes from an offset on, with 206, or else all of them, with 200. */
  content(itemPath: string, from: number): Promise<Response>;
};

type Call<Result> = {
  read(response: Response): Promise<Result>;
  headers?: Record<string, string>;
  /** The error for a reply that did not come, or could not be read. */
  silence(cause: unknown): Error;
};

export const backoffMs = (failures: number): number => 1000 * 2 ** (failures - 1);

export function openGraph({ principal, adapterState, clock }: Connection, patience: Patience): Graph {
  const { graphHost } = principal;
  const tokens = appToken(principal, `${graphHost}/.default`);
  const pause = sharedPause(adapterState, clock, patience.longestWaitMs);

  const token = (fresh = false): Promise<string> =>
    tokens({ fresh }).catch(({ message, nextStep, transient }: CuratorError) => {
      throw unreachable(message, nextStep, transient);
    });

  async function accepted(response: Response, attempt: number): Promise<Response> {
    if (response.status < 400) return response;
    if (isThrottling(response.status)) {
      const seconds = response.headers.get("retry-after") ?? "";
      await pause.extend(/^\d{1,6}$/.test(seconds) ? Number(seconds) * 1000 : backoffMs(attempt));
    }
    throw await refusalIn(response);
  }

  async function retrying<Result>(request: (attempt: number, last: unknown) => Promise<Result>): Promise<Result> {
    let last: unknown;
    for (let attempt = 1; ; attempt++) {
      await pause.waitOut();
      try {
        return await request(attempt, last);
      } catch (error) {
        if (attempt >= patience.attempts || !mayPass(error, last)) throw error;
        last = error;
      }
      // Throttling has its own pause, and a new token needs none.
      if (!isRefusal(last, 401, 429, 503)) await clock.sleep(backoffMs(attempt));
    }
  }

  const isOwn = (url: string): boolean => url.startsWith(`${graphHost}/`);

  function call<Result>(pathOrLink: string, { read, headers, silence }: Call<Result>): Promise<Result> {
    const url = pathOrLink.startsWith("/") ? `${graphHost}/v1.0${pathOrLink}` : pathOrLink;
    if (!isOwn(url)) {
      throw unreachable(`Graph gave a link outside ${graphHost}, so it was not followed.`, "Check GLD_GRAPH_HOST.");
    }
    const unanswered = (cause: unknown): Promise<never> => Promise.reject(silence(cause));
    return retrying(async (attempt, last) => {
      const authorization = `Bearer ${await token(isRefusal(last, 401))}`;
      // The limit ends with `read`, since a file may be gigabytes. Node gives up by itself after five silent minutes.
      const limit = new AbortController();
      const timer = setTimeout(() => limit.abort(), TIMEOUT_MS);
      try {
        const response = await fetch(url, {
          headers: { ...headers, authorization, "user-agent": USER_AGENT },
          signal: limit.signal,
          redirect: "manual",
        }).catch(unanswered);
        return await read(await accepted(response, attempt)).catch(unanswered);
      } finally {
        clearTimeout(timer);
      }
    });
  }

  const get: Graph["get"] = async (url, schema) =>
    call(url, {
      read: async (response) => schema.parse(await replyJson(response)),
      silence: (cause) =>
        unreachable(
          `${graphHost} did not answer as Microsoft Graph does${networkCodeOf(cause)}.`,
          "If this continues, check GLD_GRAPH_HOST, and that the network lets this machine reach it.",
          true,
        ),
    });

  async function fileOrAddress(response: Response): Promise<Response | string> {
    if (response.status === 200 || response.status === 206) return response;
    await response.body?.cancel();
    // It is passed on as it came: a reordered query is refused.
    const address = response.headers.get("location") ?? "";
    if (!["https:", new URL(graphHost).protocol].includes(new URL(address).protocol)) throw new Error("Not secure");
    return address;
  }

  /** The address is itself a credential, good for a few minutes. The token must not go with it. */
  async function fromOtherHost(address: string, headers: Record<string, string>): Promise<Response> {
    const { host, searchParams } = new URL(address);
    await pause.waitOut();
    const response = await fetch(address, { headers: { ...headers, "user-agent": USER_AGENT } }).catch(
      (cause: unknown) => Promise.reject(silenceOf(address, cause)),
    );
    return accepted(response, 1).catch((error: unknown) => {
      if (isRefusal(error, 401) && !searchParams.has("tempauth")) throw preAuthenticationOff(host);
      throw error instanceof GraphRefusal && error.reason !== "malwareDetected"
        ? new DownloadFault(`${host} answered ${error.status}`)
        : error;
    });
  }

  return {
    origin: graphHost,
    token,
    get,
    async getAll(first, item) {
      const schema = z.object({
        value: z.array(item),
        "@odata.nextLink": z.url().optional(),
        "@odata.deltaLink": z.url().optional(),
      });
      const items = [];
      for (let url = first; ;) {
        const page = await get(url, schema);
        requireListable(items.push(...page.value));
        if (!page["@odata.nextLink"]) return { items, deltaLink: page["@odata.deltaLink"] };
        url = page["@odata.nextLink"];
      }
    },

    async content(itemPath, from) {
      const headers = { "accept-encoding": "identity", ...(from > 0 && { range: `bytes=${from}-` }) };
      const request = { read: fileOrAddress, headers, silence: (cause: unknown) => silenceOf(graphHost, cause) };
      // Graph redirects to SharePoint until Microsoft retires that, from April 2027. Then it sends the bytes itself.
      let url = `${itemPath}/content`;
      for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        const reply = await call(url, request);
        if (typeof reply !== "string") return reply;
        if (!isOwn(reply)) return fromOtherHost(reply, headers);
        url = reply;
      }
      throw new DownloadFault(`${new URL(graphHost).host} redirected it too many times`);
    },
  };
}

/** A failure of one file's download, which another request may cure. */
export class DownloadFault extends Error {}

const silenceOf = (address: string, cause: unknown): DownloadFault =>
  new DownloadFault(`${new URL(address).host} did not answer${networkCodeOf(cause)}`);

const preAuthenticationOff = (host: string): CuratorError =>
  unreachable(
    `${host} allows no downloads, because pre-authenticated addresses are turned off there.`,
    "Ask the SharePoint administrator to run Set-SPOTenantPreAuthSettings with -UseGraphUrlIsEnabled $true, " +
      "and this application's ID in -UseGraphUrlAppsList.",
  );

/** Whether the same request may succeed if it is sent again. */
function mayPass(error: unknown, last: unknown): boolean {
  if (!(error instanceof GraphRefusal)) return error instanceof CuratorError && error.transient;
  if (error.status === 401) return !isRefusal(last, 401);
  return [408, 429, 500, 502, 503, 504, 509].includes(error.status);
}
