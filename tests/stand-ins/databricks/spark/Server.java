import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.*;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.*;
import scala.jdk.javaapi.CollectionConverters;

/** Runs SQL on one Spark, a statement at a time. It prints its address, and ends when its input does. */
public class Server {
  static final ObjectMapper JSON = new ObjectMapper();
  static SparkSession spark;
  static String root;

  record Result(List<String> columns, List<List<String>> rows) {}

  public static void main(String[] args) throws IOException {
    root = args[0];
    spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            .config("spark.log.level", "OFF")
            .config("spark.local.dir", root + "/tmp")
            .config("spark.sql.warehouse.dir", root + "/warehouse")
            .config("spark.sql.catalog.main", "Catalog")
            // On a few rows, planning and compiling cost more than they save.
            .config("spark.sql.shuffle.partitions", 1)
            .config("spark.sql.adaptive.enabled", false)
            .config("spark.sql.codegen.wholeStage", false)
            .config("spark.sql.codegen.factoryMode", "NO_CODEGEN")
            .config("spark.sql.constraintPropagation.enabled", false)
            .config("spark.sql.artifact.isolation.enabled", false)
            .config("spark.sql.ui.explainMode", "simple")
            .config("spark.hadoop.fs.file.impl", "Disk")
            .config("spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs", false)
            .getOrCreate();

    // Other users of this machine can reach the port, but cannot guess the path.
    var path = "/" + UUID.randomUUID();
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(path, Server::answer);
    server.start();
    System.out.println("http://127.0.0.1:" + server.getAddress().getPort() + path);
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }

  static void answer(HttpExchange exchange) throws IOException {
    var request = JSON.readTree(exchange.getRequestBody());
    var volumes = request.get("volumes").asText();
    var sql = request.get("sql").asText().replace("parquet.`/Volumes/", "parquet.`" + volumes + "/Volumes/");
    Object reply;
    try {
      reply = DeltaCommands.run(sql).orElseGet(() -> resultOf(spark.sql(sql)));
    } catch (Throwable error) {
      var state = error instanceof SparkThrowable known ? known.getSqlState() : null;
      reply = Map.of("error", Objects.toString(error.getMessage(), error.toString()), "sqlState", Objects.toString(state, ""));
    }
    var bytes = JSON.writeValueAsBytes(reply);
    exchange.sendResponseHeaders(200, bytes.length);
    try (var body = exchange.getResponseBody()) {
      body.write(bytes);
    }
  }

  static Result resultOf(Dataset<Row> data) {
    var rows = new ArrayList<List<String>>();
    for (var row : data.collectAsList()) {
      rows.add(CollectionConverters.asJava(row.toSeq()).stream().map(cell -> Objects.toString(cell, null)).toList());
    }
    return new Result(List.of(data.columns()), rows);
  }
}
