#include "graph/storage/upkeep.hpp"

#include <thread>

#include "base/time.hpp"
#include "graph/storage/alter.hpp"
#include "graph/test_graph.hpp"

namespace annals::testing {
namespace {

using ::testing::Not;
using Upkeep = OnBoth;
INSTANTIATE_TEST_SUITE_P(Graph, Upkeep, both_databases, database_name);

constexpr const char* library_schema = R"(
  nodes.Work = { key = "id", properties = { id = "integer", title = "text", year = "integer" } }
  nodes.Novel.extends = "Work"
  nodes.Poem.extends = "Work"
  nodes.Writer = { key = "name", properties = { name = "text" } }
  edges.BY = { from = "Work", to = "Writer", sorted_by = "year", properties = { share = "float" } }
)";

// Each new name sorts before the old ones, so that every number moves.
constexpr const char* grown_library_schema = R"(
  nodes.Agent = { key = "id", properties = { id = "integer" } }
  nodes.Work = { key = "id", indexes = "title", properties = { blurb = "text", id = "integer", title = "text", year = "integer" } }
  nodes.Essay.extends = "Work"
  nodes.Novel.extends = "Work"
  nodes.Poem.extends = "Work"
  nodes.Writer = { key = "name", properties = { age = "integer", name = "text" } }
  edges.ACTS_FOR = { from = "Agent", to = "Writer", valid_from = "since", properties = { since = "time" } }
  edges.BY = { from = "Work", to = ["Writer", "Agent"], sorted_by = "year", properties = { role = "text", share = "float" } }
)";

constexpr const char* all_works =
    "MATCH (w:Work)-[b:BY]->(a:Writer) RETURN labels(w)[0], w.id, w.title, w.year, b.share, a.name "
    "ORDER BY w.id";

// A time that is after every write so far, and before every later one.
Time moment_between_writes() {
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  const Time time = now();
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  return time;
}

class Library : public TestGraph {
 public:
  explicit Library(graph::Dialect dialect) : TestGraph(dialect, library_schema) {
    ask("CREATE (:Novel {id: 1, title: 'walrus', year: 1815})-[:BY {share: 0.5}]->(a:Writer {name: "
        "'Ann'})<-[:BY]-(:Poem {id: 2, title: 'narwhal'})");
    at_first = moment_between_writes();
    ask("MATCH (p:Poem) DETACH DELETE p");
    after_deleting = moment_between_writes();
    ask("MATCH (n:Novel) SET n.title = 'Emma'");
  }

  std::string alter(const std::string& toml) try {
    graph::alter_schema(*backend, graph.schema(), toml);
    graph = graph::Graph(*backend, graph::Graph::stored_schema(*backend).value_or(""));
    return {};
  } catch (const Error& error) {
    return error.what();
  }

  Time at_first = 0;
  Time after_deleting = 0;
};

std::string library_with(std::string_view old_part, std::string_view new_part) {
  std::string toml = library_schema;
  return toml.replace(toml.find(old_part), old_part.size(), new_part);
}

TEST_P(Upkeep, RowsAndTheirPastKeepTheirMeaningWhenTheSchemaGains) {
  Library library(GetParam());
  ASSERT_EQ(library.alter(grown_library_schema), "");
  EXPECT_EQ(library.ask(all_works), R"(["Novel",1,"Emma",1815,0.5,"Ann"])");
  EXPECT_EQ(library.ask(all_works, {}, {.as_of = library.at_first}),
            R"(["Novel",1,"walrus",1815,0.5,"Ann"] ["Poem",2,"narwhal",null,null,"Ann"])");

  EXPECT_THAT(library.ask("CREATE (:Essay {id: 1})"), HasSubstr("has the key 1 already"));
  library.ask(
      "MATCH (a:Writer) CREATE (:Essay {id: 3, blurb: 'new'})-[:BY {role: 'sole'}]->(a)"
      "<-[:ACTS_FOR {since: datetime('2001-01-01')}]-(:Agent {id: 1})");
  EXPECT_EQ(library.ask("MATCH (w)-[b:BY]->() RETURN w.id, w.blurb, b.role ORDER BY w.id"),
            R"([1,null,null] [3,"new","sole"])");
  EXPECT_EQ(
      library.ask("MATCH (:Agent)-->(a) RETURN a.name", {}, {.as_of = parse_time("2002-01-01")}),
      R"(["Ann"])");
}

TEST_P(Upkeep, ATableThatGainsNothingStaysBesideOneThatDoes) {
  Library library(GetParam());
  ASSERT_EQ(library.alter(library_with("name = \"text\"", "age = 'integer', name = 'text'")), "");
  ASSERT_EQ(library.alter(
                library_with("name = \"text\"", "age = 'integer', born = 'time', name = 'text'")),
            "");
  EXPECT_EQ(library.ask(all_works), R"(["Novel",1,"Emma",1815,0.5,"Ann"])");
}

TEST_P(Upkeep, ASchemaThatWouldLoseOrBreakRowsIsRefused) {
  Library library(GetParam());
  library.ask("MATCH (n:Novel) CREATE (n)-[:BY]->(:Writer {name: 'Bo'})");
  const std::string before = library.ask("MATCH (n)-[e]->(m) RETURN n, e, m ORDER BY m.name");
  for (const auto& [toml, cause] : std::vector<std::pair<std::string, std::string>>{
           {library_with("nodes.Poem", "nodes.Ode"), "lacks the type Poem"},
           {library_with("title", "name"), "lacks Work.title"},
           {library_with("year = \"integer\"", "year = 'time'"), "Work.year from integer to time"},
           {library_with("key = \"id\"", "key = 'title'"), "changes the key of Work"},
           {library_with("sorted_by = \"year\"", "sorted_by = 'id'"), "changes the sorted_by"},
           {library_with("from = \"Work\"", "from = 'Novel'"), "BY cannot go from a Poem"},
           {library_with("sorted_by", "to_one = true, sorted_by"), "cannot be to_one"},
           {library_with("sorted_by", "required = 'share', sorted_by"), "a BY has no share"},
           {std::string(library_schema) + "nodes.Ode.extends = 'Poem'", "cannot gain subtypes"}}) {
    EXPECT_THAT(library.alter(toml), HasSubstr(cause));
    EXPECT_EQ(library.ask("MATCH (n)-[e]->(m) RETURN n, e, m ORDER BY m.name"), before);
  }
}

TEST_P(Upkeep, AWriterThatReadTheSchemaBeforeItWasAlteredChangesNothing) {
  Library library(GetParam());
  graph::alter_schema(*library.backend, library.graph.schema(), grown_library_schema);
  library.backend->expected_schema = library_schema;
  EXPECT_THAT(library.ask("CREATE (:Writer {name: 'Bo'})"), HasSubstr("altered meanwhile"));
}

TEST_P(Upkeep, APurgeRemovesThePastBeforeATimeAndKeepsTheRest) {
  Library library(GetParam());
  const graph::Schema& schema = library.graph.schema();
  const graph::GraphSize size = graph::size_of(*library.backend, schema);
  EXPECT_THAT((std::vector{size.nodes, size.edges, size.past_rows}), ElementsAre(2, 1, 3));

  EXPECT_EQ(graph::purge_past(*library.backend, schema, library.after_deleting).rows, 2);
  EXPECT_EQ(library.ask("MATCH (p:Poem) RETURN p.id", {}, {.as_of = library.at_first}), "none");
  EXPECT_EQ(library.ask(all_works, {}, {.as_of = library.after_deleting}),
            R"(["Novel",1,"walrus",1815,0.5,"Ann"])");

  EXPECT_EQ(graph::purge_past(*library.backend, schema).rows, 1);
  EXPECT_EQ(library.ask(all_works), R"(["Novel",1,"Emma",1815,0.5,"Ann"])");
  if (GetParam() != graph::Dialect::sqlite) return;
  const std::string bytes = read_whole(library.scratch.path("graph.db")) +
                            read_whole(library.scratch.path("graph.db-wal"));
  EXPECT_THAT(bytes, ::testing::AllOf(HasSubstr("Emma"), Not(HasSubstr("walrus")),
                                      Not(HasSubstr("narwhal"))));
}

}  // namespace
}  // namespace annals::testing
