const TABLE = /(?:`?main`?)\.\S+/;
const INHERITED = "ENABLE (inherited from METASTORE stand_in)";
const NOTHING = { columns: [], rows: [] };

/**
 * What a warehouse on Unity Catalog does and open-source Spark does not, around an engine that runs SQL.
 * Where Databricks' documents are silent it does what would hurt us: a replaced table forgets its own setting.
 */
export function unityCatalog(engine) {
  const control = {
    /** How a text column's type is spelt. */
    stringType: "string collate UTF8_BINARY",
    /** False in a region that has no predictive optimization. */
    hasPredictiveOptimization: true,
  };
  const tables = new Map();
  const results = new Map();

  function stateOf(sql) {
    const name = TABLE.exec(sql)?.[0].replaceAll("`", "");
    if (!tables.has(name)) tables.set(name, { setting: INHERITED, hasStatistics: false });
    return tables.get(name);
  }

  /** A result is used again until a table changes, and then no file is read. */
  async function select(sql) {
    const outcome = results.get(sql) ?? (await engine(sql));
    if (!outcome.error) results.set(sql, outcome);
    return outcome;
  }

  async function describe(sql) {
    if (sql.startsWith("DESCRIBE TABLE EXTENDED")) {
      const rows = control.hasPredictiveOptimization ? [["Predictive Optimization", stateOf(sql).setting, ""]] : [];
      return { columns: ["col_name", "data_type", "comment"], rows: [["Type", "MANAGED", ""], ...rows] };
    }
    const outcome = await engine(sql);
    if (outcome.error || !sql.startsWith("DESCRIBE QUERY")) return outcome;
    const rows = outcome.rows.map(([name, type, comment]) => [
      name,
      type === "string" ? control.stringType : type,
      comment,
    ]);
    return { ...outcome, rows };
  }

  async function change(sql) {
    results.clear();
    const table = stateOf(sql);
    const setting = /^ALTER TABLE \S+ (ENABLE|DISABLE) PREDICTIVE OPTIMIZATION$/.exec(sql)?.[1];
    if (setting && !control.hasPredictiveOptimization)
      return { error: "[FEATURE_NOT_ENABLED] Not here.", sqlState: "56038" };
    if (setting) return Object.assign(table, { setting }) && NOTHING;
    // Without AUTO or ALL, only those that somebody asked for are dropped.
    if (/^ANALYZE TABLE \S+ DROP (AUTO|ALL) STATISTICS$/.test(sql))
      return Object.assign(table, { hasStatistics: false }) && NOTHING;

    const outcome = await engine(sql);
    if (outcome.error) return outcome;
    const isGathering = control.hasPredictiveOptimization && table.setting !== "DISABLE";
    if (isGathering && /^(INSERT|CREATE[^]* AS SELECT)/.test(sql)) table.hasStatistics = true;
    if (sql.startsWith("CREATE")) table.setting = INHERITED;
    return outcome;
  }

  return {
    control,
    run: (sql) => (sql.startsWith("SELECT") ? select : sql.startsWith("DESCRIBE") ? describe : change)(sql),
    /** For a change that went past it. */
    forgetResults: () => results.clear(),
    /** Whether the optimizer holds the minimum and maximum of rows that were written to the table. */
    hasStatistics: (name) => stateOf(name).hasStatistics,
  };
}
