import java.util.*;
import org.apache.spark.sql.catalyst.analysis.*;
import org.apache.spark.sql.connector.catalog.*;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Plugs into Spark where Delta's own catalog does, so Spark parses, resolves and runs every statement that it knows.
 * Every schema exists but those whose names start with "missing".
 */
public class Catalog implements StagingTableCatalog {
  static final Map<Identifier, Log> LOGS = new HashMap<>();

  public void initialize(String name, CaseInsensitiveStringMap options) {}

  public String name() {
    return "main";
  }

  public Identifier[] listTables(String[] schema) {
    return LOGS.keySet().stream().filter(id -> Arrays.equals(id.namespace(), schema)).toArray(Identifier[]::new);
  }

  static Log logOf(Identifier id) throws NoSuchTableException {
    if (!LOGS.containsKey(id)) throw new NoSuchTableException(id);
    return LOGS.get(id);
  }

  public Table loadTable(Identifier id) throws NoSuchTableException {
    return new DeltaTable(logOf(id), logOf(id).head());
  }

  public Table loadTable(Identifier id, String version) throws NoSuchTableException {
    return new DeltaTable(logOf(id), logOf(id).at(Integer.parseInt(version)));
  }

  public Table createTable(Identifier id, StructType schema, Transform[] keys, Map<String, String> properties)
      throws NoSuchNamespaceException {
    var table = stageCreate(id, schema, keys, properties);
    table.commitStagedChanges();
    return table;
  }

  public StagedTable stageCreate(Identifier id, StructType schema, Transform[] keys, Map<String, String> properties)
      throws NoSuchNamespaceException {
    return stage("CREATE TABLE", id, schema, properties);
  }

  public StagedTable stageReplace(Identifier id, StructType schema, Transform[] keys, Map<String, String> properties)
      throws NoSuchNamespaceException {
    return stage("REPLACE TABLE", id, schema, properties);
  }

  public StagedTable stageCreateOrReplace(
      Identifier id, StructType schema, Transform[] keys, Map<String, String> properties)
      throws NoSuchNamespaceException {
    return stage("CREATE OR REPLACE TABLE", id, schema, properties);
  }

  private StagedTable stage(String operation, Identifier id, StructType schema, Map<String, String> properties)
      throws NoSuchNamespaceException {
    if (id.namespace()[0].startsWith("missing")) throw new NoSuchNamespaceException(id.namespace());
    var stated = new TreeMap<>(properties);
    stated.keySet().removeAll(List.of(PROP_PROVIDER, PROP_OWNER, PROP_COMMENT));
    // As in a workspace that turns them on for new tables.
    stated.putIfAbsent(Log.DELETION_VECTORS, "true");
    var log = LOGS.getOrDefault(id, new Log(id));
    return new DeltaTable.Staged(log, new Log.State(schema, stated, List.of()), operation, properties.get(PROP_COMMENT));
  }

  public Table alterTable(Identifier id, TableChange... changes) throws NoSuchTableException {
    var log = logOf(id);
    var schema = CatalogV2Util.applySchemaChanges(log.head().schema(), Log.seqOf(changes), scala.Option.empty(), "ALTER TABLE");
    var properties = CatalogV2Util.applyPropertiesChanges(log.head().properties(), Log.seqOf(changes));
    var state = new Log.State(schema, properties, log.head().files());
    if (changes[0] instanceof TableChange.SetProperty) {
      var set = CatalogV2Util.applyPropertiesChanges(Map.of(), Log.seqOf(changes));
      log.commit(state, "SET TBLPROPERTIES", Map.of("properties", Log.json(set)), null);
    } else {
      log.commit(state, changes[0] instanceof TableChange.AddColumn ? "ADD COLUMNS" : "CHANGE COLUMNS", Map.of(), null);
    }
    return loadTable(id);
  }

  public boolean dropTable(Identifier id) {
    return LOGS.remove(id) != null;
  }

  public void renameTable(Identifier from, Identifier to) {
    throw new UnsupportedOperationException("RENAME is not imitated");
  }
}
