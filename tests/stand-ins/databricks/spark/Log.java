import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.File;
import java.util.*;
import org.apache.spark.sql.*;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** A table's versions, in memory. Its data are Parquet files under tables/SCHEMA/TABLE, a folder for each write. */
class Log {
  static final String DELETION_VECTORS = "delta.enableDeletionVectors";

  /** With a deletion vector, `path` has the rows that show, and `hidden` keeps the whole file alive. */
  record DataFile(String path, List<String> hidden) {}

  record State(StructType schema, Map<String, String> properties, List<DataFile> files) {}

  record Commit(State state, String operation, Map<String, String> parameters, Long rows, long time) {}

  final Identifier id;
  final File dir;
  final List<Commit> commits = new ArrayList<>();

  Log(Identifier id) {
    this.id = id;
    this.dir = new File(Server.root, "tables/" + id.namespace()[0] + "/" + id.name());
  }

  State head() {
    return commits.get(commits.size() - 1).state();
  }

  State at(int version) {
    if (version >= commits.size()) throw new IllegalStateException("[DELTA_VERSION_NOT_FOUND] Cannot time travel.");
    if (version < commits.size() - 1 && commits.get(version).time() <= keptSince()) {
      throw new IllegalStateException("[DELTA_UNSUPPORTED_TIME_TRAVEL_BEYOND_DELETED_FILE_RETENTION_DURATION] Too old.");
    }
    return commits.get(version).state();
  }

  /** Files that left the head before this time may be vacuumed. */
  long keptSince() {
    var words = head().properties().getOrDefault("delta.deletedFileRetentionDuration", "interval 7 days").split(" ");
    return System.currentTimeMillis() - Long.parseLong(words[1]) * Map.of("hours", 1, "days", 24).get(words[2]) * 3_600_000;
  }

  void commit(State state, String operation, Map<String, String> parameters, Long rows) {
    commits.add(new Commit(state, operation, parameters, rows, System.currentTimeMillis()));
    Catalog.LOGS.put(id, this);
  }

  void commitFiles(List<DataFile> files, String operation, Map<String, String> parameters, Long rows) {
    commit(new State(head().schema(), head().properties(), files), operation, parameters, rows);
  }

  /** No file at all for no rows. */
  List<DataFile> write(Dataset<Row> rows, List<String> hidden) {
    var folder = new File(dir, UUID.randomUUID().toString());
    rows.coalesce(1).write().parquet(folder.getPath());
    var file = folder.listFiles((parent, name) -> name.endsWith(".parquet"))[0];
    var files = List.of(new DataFile(file.getPath(), hidden));
    if (rowsIn(files) > 0) return files;
    file.delete();
    return List.of();
  }

  static long rowsIn(List<DataFile> files) {
    long rows = 0;
    for (var file : files) {
      try (var reader = org.apache.parquet.hadoop.ParquetFileReader.open(new org.apache.parquet.io.LocalInputFile(java.nio.file.Path.of(file.path())))) {
        rows += reader.getRecordCount();
      } catch (java.io.IOException error) {
        throw new java.io.UncheckedIOException(error);
      }
    }
    return rows;
  }

  static Dataset<Row> read(StructType schema, List<DataFile> files) {
    return Server.spark.read().schema(schema).parquet(pathsOf(files));
  }

  static String[] pathsOf(List<DataFile> files) {
    if (files.stream().allMatch(file -> new File(file.path()).exists())) {
      return files.stream().map(DataFile::path).toArray(String[]::new);
    }
    throw new IllegalStateException("[FAILED_READ_FILE.DBR_FILE_NOT_EXIST] A file in the log cannot be found.");
  }

  static <T> Seq<T> seqOf(T[] items) {
    return CollectionConverters.asScala(Arrays.asList(items)).toSeq();
  }

  static String json(Object value) {
    try {
      return Server.JSON.writeValueAsString(value);
    } catch (JsonProcessingException error) {
      throw new IllegalArgumentException(error);
    }
  }
}
