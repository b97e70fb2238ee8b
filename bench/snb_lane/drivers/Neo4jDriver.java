// Neo4j, embedded, behind the protocol of bench/harness/driver.hpp.

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.neo4j.configuration.GraphDatabaseSettings;
import org.neo4j.dbms.api.DatabaseManagementService;
import org.neo4j.dbms.api.DatabaseManagementServiceBuilder;
import org.neo4j.graphdb.GraphDatabaseService;
import org.neo4j.graphdb.Result;
import org.neo4j.graphdb.Transaction;
import org.neo4j.kernel.internal.Version;

public final class Neo4jDriver {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_LONG_FOR_INTS);

  private final Path home;
  private DatabaseManagementService service;

  private Neo4jDriver(Path home) {
    this.home = home;
  }

  private GraphDatabaseService database() {
    if (service == null) {
      service =
          new DatabaseManagementServiceBuilder(home)
              .setConfig(GraphDatabaseSettings.udc_enabled, false)
              .setConfig(GraphDatabaseSettings.pagecache_memory, 4L << 30)
              .build();
    }
    return service.database("neo4j");
  }

  // The importer wants types in the header.
  private Path withHeader(Path file, String header) throws IOException {
    Path copy = home.resolve(file.getFileName());
    try (BufferedReader in = Files.newBufferedReader(file);
        Writer out = Files.newBufferedWriter(copy)) {
      in.readLine();
      out.write(header + "\n");
      in.transferTo(out);
    }
    return copy;
  }

  private static String header(JsonNode file) {
    List<String> columns = new ArrayList<>();
    if (file.has("from")) {
      columns.add(":START_ID(" + file.at("/from/space").asText() + ")");
      columns.add(":END_ID(" + file.at("/to/space").asText() + ")");
    }
    for (JsonNode column : file.get("columns")) {
      String name = column.get("name").asText();
      String type = column.get("is_number").asBoolean() ? ":long" : "";
      columns.add(name.equals("id") ? "id:ID(" + file.get("space").asText() + ")" : name + type);
    }
    return String.join("|", columns);
  }

  private Map<String, Object> load(JsonNode files) throws IOException, InterruptedException {
    Files.createDirectories(home.resolve("conf"));
    Files.writeString(home.resolve("conf/neo4j.conf"), "");
    List<String> command = new ArrayList<>();
    command.addAll(List.of("java", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of("org.neo4j.cli.AdminTool", "database", "import", "full"));
    command.addAll(List.of("--delimiter=|", "--quote=\u0001", "--id-type=integer"));
    command.addAll(List.of("--ignore-empty-strings=true", "--max-off-heap-memory=2G"));
    for (JsonNode file : files) {
      String type = file.get("type").asText();
      Path copy = withHeader(Path.of(file.get("path").asText()), header(file));
      command.add(
          file.has("from")
              ? "--relationships=" + type + "=" + copy
              : "--nodes=" + type + ":" + file.get("space").asText() + "=" + copy);
    }
    ProcessBuilder importer = new ProcessBuilder(command).directory(home.toFile());
    importer.environment().put("NEO4J_HOME", home.toString());
    importer.environment().put("NEO4J_CONF", home.resolve("conf").toString());
    Path log = home.resolve("import.log");
    long started = System.nanoTime();
    if (importer.redirectErrorStream(true).redirectOutput(log.toFile()).start().waitFor() != 0) {
      throw new IOException(Files.readString(log));
    }
    for (String label : List.of("Person", "Message")) {
      database().executeTransactionally("CREATE CONSTRAINT FOR (n:" + label + ") REQUIRE n.id IS UNIQUE");
    }
    return Map.of("ms", (System.nanoTime() - started) / 1e6);
  }

  private Map<String, Object> ask(String query, JsonNode requests) throws IOException {
    ObjectReader reader = JSON.readerForMapOf(Object.class);
    List<List<List<Object>>> answers = new ArrayList<>();
    long spent = 0;
    // One transaction for all, which is its fastest way.
    try (Transaction transaction = database().beginTx()) {
      for (JsonNode request : requests) {
        Map<String, Object> parameters = reader.readValue(request);
        List<List<Object>> rows = new ArrayList<>();
        long started = System.nanoTime();
        try (Result result = transaction.execute(query, parameters)) {
          List<String> columns = result.columns();
          result.forEachRemaining(row -> rows.add(columns.stream().map(row::get).toList()));
        }
        spent += System.nanoTime() - started;
        answers.add(rows);
      }
      transaction.commit();
    }
    return Map.of("ms", spent / 1e6, "answers", answers);
  }

  private Map<String, Object> answer(JsonNode request) throws InterruptedException {
    try {
      return request.has("load")
          ? load(request.get("load"))
          : ask(request.get("query").asText(), request.get("parameters"));
    } catch (IOException | RuntimeException error) {
      return Map.of("error", error.toString());
    }
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (arguments[0].equals("--version")) {
      System.out.println(Version.getNeo4jVersion());
      return;
    }
    Neo4jDriver driver = new Neo4jDriver(Path.of(arguments[0]));
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      System.out.writeBytes(JSON.writeValueAsBytes(driver.answer(JSON.readTree(line))));
      System.out.println();
    }
    if (driver.service != null) {
      driver.service.shutdown();
    }
  }
}
