import { CuratorError } from "@/lib/base/errors";
import { excerpt } from "@/lib/base/format";

export type Status = { state: string; sql_state?: string; error?: { error_code?: string; message?: string } };

type Kind = { code: string; pattern: RegExp; nextStep: string; transient?: boolean; isQuotable?: boolean };

const LOOK_UP = "Look the statement up in the workspace's query history.";
const DOCTOR = "Run gld-curator doctor to see which grant or setting is missing.";

/** The first that matches. Only messages about names and grants are quoted: any other may hold a respondent's value. */
const KINDS: Kind[] = [
  {
    code: "DATABRICKS_DENIED",
    pattern: /^42501$|^\[?(INSUFFICIENT_PERMISSIONS|PERMISSION_DENIED|UNAUTHORIZED_ACCESS)/,
    nextStep: "Grant that to the service principal.",
    isQuotable: true,
  },
  { code: "DATABRICKS_NO_TABLE", pattern: /\[(TABLE_OR_VIEW|DELTA_TABLE)_NOT_FOUND/, nextStep: DOCTOR },
  { code: "DATABRICKS_NO_SCHEMA", pattern: /\[(SCHEMA_NOT_FOUND|NO_SUCH_CATALOG|CATALOG_NOT_FOUND)/, nextStep: DOCTOR },
  {
    code: "DATABRICKS_FILES_GONE",
    pattern:
      /FILE_NOT_(EXIST|FOUND)|PATH_NOT_FOUND|FileNotFoundException|TIME_TRAVEL_BEYOND|DELTA_(VERSION_NOT_FOUND|TRUNCATED_TRANSACTION_LOG)/,
    nextStep: "Run gld-curator verify.",
    transient: true,
  },
  {
    code: "DATABRICKS_CONFLICT",
    pattern: /2D521|\[DELTA_(CONCURRENT|METADATA_CHANGED|PROTOCOL_CHANGED)|\[TABLE_OR_VIEW_ALREADY_EXISTS/,
    nextStep: "If this continues, check that nothing else writes to the table.",
    transient: true,
  },
  { code: "DATABRICKS_TOO_LONG", pattern: /^\[INVALID_PARAMETER_VALUE\.INVALID_FIELD_LENGTH/, nextStep: LOOK_UP },
  { code: "DATABRICKS_STATEMENT_FAILED", pattern: /^\[INVALID_PARAMETER_VALUE/, nextStep: LOOK_UP },
];

/** For a statement that ended in any state but success. Its id finds the whole message in the query history. */
export function statementFailure(id: string, { state, sql_state: sqlState = "", error }: Status): CuratorError {
  // Unity Catalog writes its classes in a way of its own.
  const said = (error?.message ?? "").replace(/^\[(RequestId=\S+ )?ErrorClass=/, "[");
  const kind = KINDS.find(({ pattern }) => pattern.test(said) || pattern.test(sqlState));
  const errorClass = /^\[([A-Z][A-Z\d_.]+)\]/.exec(said)?.[1] ?? error?.error_code ?? state;
  const reason = kind?.isQuotable ? excerpt(said, 300) : `${errorClass}.`;
  return new CuratorError(kind?.code ?? "DATABRICKS_STATEMENT_FAILED", {
    message: `Databricks did not complete statement ${id}: ${reason}`,
    nextStep: kind?.nextStep ?? LOOK_UP,
    // Classes 22 and 42 are faults of the data and of the statement, which another try would meet again.
    transient: kind ? kind.transient : !/^(22|42)/.test(sqlState),
  });
}
