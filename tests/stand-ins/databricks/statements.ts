import { randomUUID } from "node:crypto";

const ROWS_A_CHUNK = { INLINE: 50, EXTERNAL_LINKS: 700 };
const LINK_HEADERS = { "x-ms-encryption-key": "stand-in" };

const refusal = (status, error_code, message) => ({ status, json: { error_code, message } });

/**
 * The Statement Execution API. `execute` gives `{ columns, rows }` or `{ error, sqlState }`.
 * A statement that matches `control.hold` stays pending until it is released or cancelled.
 */
export function statementsApi(execute, linkOrigin) {
  const statements = new Map();
  const links = new Map();
  const control = {
    hold: null,
    truncate: null,
    cancelComesTooLate: false,
    linksToExpire: 0,
    storageFailures: 0,
    linksAllowed: true,
  };

  function start(statement) {
    statement.state = "RUNNING";
    return (statement.ended = execute(statement.sql).then((outcome) => {
      Object.assign(statement, outcome, { state: "error" in outcome ? "FAILED" : "SUCCEEDED" });
    }));
  }

  async function submit({ statement: sql, wait_timeout = "10s", disposition = "INLINE", format = "JSON_ARRAY" }) {
    if (!/^(0|[5-9]|[1-4]\d|50)s$/.test(wait_timeout) || format !== "JSON_ARRAY") {
      return refusal(400, "INVALID_PARAMETER_VALUE", "The wait_timeout or the format is not supported.");
    }
    if (disposition === "EXTERNAL_LINKS" && !control.linksAllowed) {
      return refusal(400, "INVALID_PARAMETER_VALUE", "The EXTERNAL_LINKS disposition is disabled.");
    }
    const statement = { id: randomUUID(), sql, disposition, state: "PENDING" };
    statements.set(statement.id, statement);
    const accepted = describe(statement);
    if (control.hold?.test(sql)) return accepted;
    const ended = start(statement);
    return wait_timeout === "0s" ? accepted : ended.then(() => describe(statement));
  }

  function describe(statement) {
    const { id, state, error, sqlState, columns, rows, disposition, sql } = statement;
    const failure = state === "FAILED" && { error: { error_code: "BAD_REQUEST", message: error }, sql_state: sqlState };
    const json = { statement_id: id, status: { state, ...failure } };
    if (state !== "SUCCEEDED") return { status: 200, json };
    const manifest = {
      format: "JSON_ARRAY",
      schema:
        columns.length > 0
          ? { column_count: columns.length, columns: columns.map((name) => ({ name })) }
          : { column_count: 0 },
      total_chunk_count: Math.ceil(rows.length / ROWS_A_CHUNK[disposition]),
      total_row_count: rows.length,
      truncated: control.truncate?.test(sql) ?? false,
    };
    return { status: 200, json: { ...json, manifest, result: rows.length > 0 ? chunk(statement, 0) : {} } };
  }

  function chunk(statement, index) {
    const { rows, disposition } = statement;
    const size = ROWS_A_CHUNK[disposition];
    const taken = rows.slice(index * size, (index + 1) * size);
    const about = { chunk_index: index, row_offset: index * size, row_count: taken.length };
    if (disposition === "INLINE") return { ...about, data_array: taken };
    // Giving the link to the last chunk closes the statement.
    statement.isClosed = (index + 1) * size >= rows.length;
    const signature = randomUUID();
    links.set(signature, taken);
    return {
      external_links: [
        { ...about, external_link: `${linkOrigin()}/results?sig=${signature}`, http_headers: LINK_HEADERS },
      ],
    };
  }

  async function answer(method, [id, action, , index], body) {
    if (method === "POST" && !id) return submit(body);
    const statement = statements.get(id);
    if (!statement) return refusal(404, "NOT_FOUND", `The statement ${id} was not found.`);
    if (action === "result" && statement.isClosed) return refusal(400, "BAD_REQUEST", "The statement is closed.");
    if (action === "result") return { status: 200, json: chunk(statement, Number(index)) };
    if (action === "cancel") {
      if (statement.state === "PENDING" && control.cancelComesTooLate) void start(statement);
      if (statement.state === "PENDING") statement.state = "CANCELED";
      return { status: 200, json: {} };
    }
    // The first poll finds it running. The next waits, to spare the processor.
    if (statement.wasPolled) await statement.ended;
    statement.wasPolled = true;
    return describe(statement);
  }

  /** Cloud storage, which refuses a request that is signed twice. */
  function answerLink(url, headers) {
    if (headers.authorization || Object.entries(LINK_HEADERS).some(([name, value]) => headers[name] !== value))
      return { status: 400 };
    if (control.storageFailures-- > 0) return { status: 503 };
    if (control.linksToExpire-- > 0) links.delete(url.searchParams.get("sig"));
    const rows = links.get(url.searchParams.get("sig"));
    return rows ? { status: 200, json: rows } : { status: 403 };
  }

  const pending = () => [...statements.values()].filter(({ state }) => state === "PENDING");
  return {
    control,
    answer,
    answerLink,
    all: () => [...statements.values()],
    pending,
    release: () => Promise.all(pending().map(start)),
  };
}
