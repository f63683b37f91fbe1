import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;
import org.apache.spark.sql.connector.catalog.Identifier;

/** The statements that Spark cannot parse without Delta or Databricks. */
class DeltaCommands {
  static final Pattern COMMAND =
      Pattern.compile(
          "(DESCRIBE HISTORY|RESTORE TABLE|REORG TABLE|VACUUM|OPTIMIZE) (\\S+)"
              + "( LIMIT \\d+| TO VERSION AS OF \\d+| APPLY \\(PURGE\\)| DRY RUN|)");

  static Optional<Server.Result> run(String sql) throws Exception {
    var words = COMMAND.matcher(sql);
    if (!words.matches()) return Optional.empty();
    var name = Server.spark.sessionState().sqlParser().parseMultipartIdentifier(words.group(2));
    var log = Catalog.logOf(Identifier.of(new String[] {name.apply(1)}, name.apply(2)));
    var number = words.group(3).replaceAll("\\D", "");
    var files = log.head().files();

    switch (words.group(1) + words.group(3).replaceAll(" \\d+", "")) {
      case "DESCRIBE HISTORY", "DESCRIBE HISTORY LIMIT" -> {
        return Optional.of(history(log, number.isEmpty() ? Integer.MAX_VALUE : Integer.parseInt(number)));
      }
      case "VACUUM DRY RUN" -> {
        var paths = removable(log).stream().limit(1000).map(path -> List.of(path.toString())).toList();
        return Optional.of(new Server.Result(List.of("path"), paths));
      }
      case "VACUUM" -> {
        log.commitFiles(files, "VACUUM START", Map.of(), null);
        for (var path : removable(log)) Files.delete(path);
        log.commitFiles(files, "VACUUM END", Map.of("status", "COMPLETED"), null);
      }
      case "RESTORE TABLE TO VERSION AS OF" -> {
        var state = log.at(Integer.parseInt(number));
        Log.pathsOf(state.files());
        log.commit(state, "RESTORE", Map.of("version", number), null);
      }
      case "REORG TABLE APPLY (PURGE)" -> {
        var rewritten = files.stream().map(file -> new Log.DataFile(file.path(), List.of())).toList();
        if (!rewritten.equals(files)) log.commitFiles(rewritten, "REORG", Map.of(), null);
      }
      // Into one file, where Delta would make one for each partition.
      case "OPTIMIZE" -> log.commitFiles(log.write(Log.read(log.head().schema(), files), List.of()), "OPTIMIZE", Map.of(), null);
      default -> {
        return Optional.empty();
      }
    }
    return Optional.of(new Server.Result(List.of(), List.of()));
  }

  static Server.Result history(Log log, int limit) {
    var rows = new ArrayList<List<String>>();
    for (int version = log.commits.size() - 1; version >= 0 && rows.size() < limit; version--) {
      var commit = log.commits.get(version);
      var metrics = commit.rows() == null ? Map.of() : Map.of("numOutputRows", commit.rows().toString());
      rows.add(List.of("" + version, commit.operation(), Log.json(commit.parameters()), Log.json(metrics)));
    }
    return new Server.Result(List.of("version", "operation", "operationParameters", "operationMetrics"), rows);
  }

  /** Files of no version within the retention, and folders that are empty already. */
  static List<Path> removable(Log log) throws IOException {
    var kept = new HashSet<String>();
    var since = log.keptSince();
    for (int version = 0; version < log.commits.size(); version++) {
      var isHead = version == log.commits.size() - 1;
      if (!isHead && log.commits.get(version + 1).time() <= since) continue;
      for (var file : log.commits.get(version).state().files()) {
        kept.add(file.path());
        kept.addAll(file.hidden());
      }
    }
    if (!log.dir.exists()) return List.of();
    try (var paths = Files.walk(log.dir.toPath()).skip(1)) {
      return paths
          .map(Path::toFile)
          .filter(file -> file.isDirectory() ? file.list().length == 0 : file.lastModified() <= since)
          .filter(file -> !kept.contains(file.getPath()))
          .map(file -> file.toPath())
          .toList();
    }
  }
}
