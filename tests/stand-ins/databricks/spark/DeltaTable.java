import static org.apache.spark.sql.connector.catalog.TableCapability.*;
import static org.apache.spark.sql.functions.*;

import java.util.*;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.connector.catalog.*;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.*;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.v2.parquet.ParquetTable;
import org.apache.spark.sql.sources.*;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** One version of a table. Spark hands it rows and filters, through the interfaces by which it hands them to Delta. */
class DeltaTable implements SupportsRead, SupportsWrite, SupportsDelete {
  final Log log;
  Log.State state;

  DeltaTable(Log log, Log.State state) {
    this.log = log;
    this.state = state;
  }

  public String name() {
    return log.id.toString();
  }

  public StructType schema() {
    return state.schema();
  }

  public Map<String, String> properties() {
    return state.properties();
  }

  public Set<TableCapability> capabilities() {
    return Set.of(BATCH_READ, V1_BATCH_WRITE, OVERWRITE_BY_FILTER, TRUNCATE);
  }

  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    var paths = Log.seqOf(Log.pathsOf(state.files()));
    var spark = org.apache.spark.sql.classic.SparkSession.active();
    return new ParquetTable(name(), spark, options, paths, scala.Option.apply(schema()), ParquetFileFormat.class)
        .newScanBuilder(options);
  }

  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new SupportsOverwrite() {
      Filter[] replaced;

      public WriteBuilder overwrite(Filter[] filters) {
        replaced = filters;
        return this;
      }

      public Write build() {
        return (V1Write) () -> (rows, overwrite) -> insert(rows, replaced);
      }
    };
  }

  void insert(Dataset<Row> rows, Filter[] replaced) {
    var added = log.write(rows, List.of());
    var files = new ArrayList<>(replaced == null ? state.files() : without(replaced));
    if (replaced != null && !Log.read(schema(), added).where(outside(replaced)).isEmpty()) {
      throw new IllegalStateException("[DELTA_REPLACE_WHERE_MISMATCH] Written data does not conform to the condition.");
    }
    files.addAll(added);
    var parameters = replaced == null ? Map.of("mode", "Append") : Map.of("mode", "Overwrite", "predicate", text(replaced));
    if (!files.equals(state.files())) log.commitFiles(files, "WRITE", parameters, Log.rowsIn(added));
  }

  public void deleteWhere(Filter[] filters) {
    var files = without(filters);
    if (!files.equals(state.files())) log.commitFiles(files, "DELETE", Map.of("predicate", text(filters)), null);
  }

  /** A file that loses some of its rows is rewritten, or gets a deletion vector. One that is missing just goes. */
  private List<Log.DataFile> without(Filter[] filters) {
    var present = state.files().stream().filter(file -> new java.io.File(file.path()).exists()).toList();
    var hit = Log.read(schema(), present).where(not(outside(filters))).select(input_file_name()).collectAsList();
    var files = new ArrayList<Log.DataFile>();
    for (var file : present) {
      var rowsHit = hit.stream().filter(row -> row.getString(0).endsWith(file.path())).count();
      if (rowsHit == 0) files.add(file);
      if (rowsHit == 0 || rowsHit == Log.rowsIn(List.of(file))) continue;
      var hidden = new ArrayList<String>();
      if ("true".equals(properties().get(Log.DELETION_VECTORS))) {
        hidden.addAll(file.hidden());
        hidden.add(file.path());
      }
      files.addAll(log.write(Log.read(schema(), List.of(file)).where(outside(filters)), hidden));
    }
    return files;
  }

  private static String text(Filter[] filters) {
    return Log.json(Arrays.stream(filters).map(Filter::toString).toList());
  }

  private static Column outside(Filter[] filters) {
    return not(coalesce(Arrays.stream(filters).map(DeltaTable::test).reduce(lit(true), Column::and), lit(false)));
  }

  private static Column test(Filter filter) {
    if (filter instanceof EqualTo is) return col(is.attribute()).equalTo(is.value());
    if (filter instanceof In is) return col(is.attribute()).isin(is.values());
    if (filter instanceof IsNull is) return col(is.attribute()).isNull();
    if (filter instanceof IsNotNull is) return col(is.attribute()).isNotNull();
    if (filter instanceof Not is) return not(test(is.child()));
    if (filter instanceof And is) return test(is.left()).and(test(is.right()));
    if (filter instanceof Or is) return test(is.left()).or(test(is.right()));
    if (filter instanceof AlwaysTrue) return lit(true);
    throw new UnsupportedOperationException(filter + " is not imitated");
  }

  /** A table that is being created or replaced. It takes its rows, if any, and then makes one commit. */
  static class Staged extends DeltaTable implements StagedTable {
    final String operation;
    final String description;
    Long rowsWritten;

    Staged(Log log, Log.State state, String operation, String description) {
      super(log, state);
      this.operation = operation;
      this.description = description;
    }

    @Override
    void insert(Dataset<Row> rows, Filter[] replaced) {
      state = new Log.State(schema(), properties(), log.write(rows, List.of()));
      rowsWritten = Log.rowsIn(state.files());
    }

    public void commitStagedChanges() {
      var parameters = new HashMap<>(Map.of("properties", Log.json(properties())));
      parameters.put("description", description);
      log.commit(state, operation + (rowsWritten == null ? "" : " AS SELECT"), parameters, rowsWritten);
    }

    public void abortStagedChanges() {}
  }
}
