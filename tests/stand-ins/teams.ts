import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

const PATH = "/workflows/0f3c9d2e/triggers/manual/paths/invoke";
const SIGNATURE = "Zk3-stand_in-signature-9QxW7";
const MAX_BYTES = 28_000;

function refuse(response, status, code) {
  response.writeHead(status, { "content-type": "application/json; charset=utf-8" });
  response.end(JSON.stringify({ error: { code, message: "The request was refused." } }));
}

/** The card that the workflow would post, or null where its run would fail. */
function cardIn(body: Buffer) {
  const { type, attachments } = JSON.parse(body.toString());
  const [{ contentType, content }] = attachments;
  const isCard = contentType === "application/vnd.microsoft.card.adaptive" && content.type === "AdaptiveCard";
  return type === "message" && isCard && body.length <= MAX_BYTES ? content : null;
}

/** A Teams Workflows webhook on loopback. Like the real one, it answers 202 even to a card that is never posted. */
export async function startTeamsStandIn() {
  const cards = [];
  const requests = [];
  const flow = { state: "on" as "on" | "failing" | "off" | "throttled" | "down" };

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    const body = await buffer(request);
    requests.push(`${request.method} ${pathname}`);
    if (flow.state === "down") return response.destroy();
    if (pathname !== PATH) return refuse(response, 404, "WorkflowNotFound");
    if (searchParams.get("sig") !== SIGNATURE) return refuse(response, 401, "AuthorizationFailed");
    if (flow.state === "off") return refuse(response, 400, "WorkflowTriggerIsNotEnabled");
    if (flow.state === "throttled") return refuse(response, 429, "WorkflowRequestsThrottled");
    if (request.method !== "POST") return refuse(response, 400, "TriggerRequestMethodNotValid");

    const card = request.headers["content-type"] === "application/json" && cardIn(body);
    // A run fails after the answer, as when the connection of the workflow's owner has lapsed.
    if (card && flow.state !== "failing") cards.push(card);
    response.writeHead(202).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const origin = `http://127.0.0.1:${server.address().port}`;
  return {
    origin,
    webhook: `${origin}${PATH}?api-version=2016-06-01&sp=%2Ftriggers%2Fmanual%2Frun&sv=1.0&sig=${SIGNATURE}`,
    signature: SIGNATURE,
    flow,
    requests,
    cards,
    /** Each posted card as its lines of text. */
    messages: () => cards.map(({ body }) => body.map(({ inlines }) => inlines[0].text)),
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
