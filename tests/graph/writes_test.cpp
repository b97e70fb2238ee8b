#include "base/time.hpp"
#include "graph/test_graph.hpp"

namespace annals::testing {
namespace {

using Writes = OnBoth;
INSTANTIATE_TEST_SUITE_P(Graph, Writes, both_databases, database_name);

// A time after all that was written, and before all that will be.
Time moment_between() {
  sleep_ms(2);
  const Time time = now();
  sleep_ms(2);
  return time;
}

TEST_P(Writes, WhatBreaksTheSchemaChangesNothing) {
  Town town(GetParam());
  const std::string everything =
      "MATCH (n) OPTIONAL MATCH (n)-[e]->() RETURN count(DISTINCT n), count(e), sum(n.age)";
  const std::string before = town.ask(everything);
  for (const auto& [query, cause] : std::vector<std::pair<std::string, std::string>>{
           {"CREATE (:Person {id: 5})", "has the key 5 already"},
           {"CREATE (:Robot {id: 6})", "needs its model"},
           {"CREATE (:Being {id: 6})", "not a supertype"},
           {"CREATE (:Person {id: 6, age: 'old'})", "takes integer, not text"},
           {"CREATE (:Person {id: 6, model: 'm'})", "has no property"},
           {"MATCH (a {id: 4}), (r {id: 5}) CREATE (a)-[:BOSS]->(r)",
            "cannot go from a Person to a Robot"},
           {"MATCH (a {id: 1}), (c {name: 'Ulm'}) CREATE (a)-[:LIVES_IN]->(c)",
            "its one LIVES_IN already"},
           {"MATCH (a {id: 1}) SET a.age = 0, a.id = 2", "has the key 2 already"},
           {"MATCH (a {id: 1}) DELETE a", "still has a"}}) {
    EXPECT_THAT(town.ask("CREATE (:City {name: 'New'}) WITH 1 AS one " + query), HasSubstr(cause));
    EXPECT_EQ(town.ask(everything), before) << query;
  }
}

TEST_P(Writes, MergeSeesWhatEarlierRowsMade) {
  Town town(GetParam());
  EXPECT_EQ(town.ask("UNWIND ['Oslo', 'Pisa', 'Pisa'] AS name MERGE (c:City {name: name}) ON "
                     "CREATE SET c.size = 1 ON MATCH SET c.size = c.size + 1 RETURN DISTINCT "
                     "c.name, c.size ORDER BY c.name"),
            R"(["Oslo",701] ["Pisa",2])");
  for (int times = 0; times < 2; ++times)
    town.ask("MATCH (a {name: 'Pisa'}), (b {name: 'Bern'}) MERGE (a)-[:ROAD]->(b)");
  EXPECT_EQ(town.ask("MATCH ({name: 'Bern'})-[r]-() RETURN count(r)"), "[1]");
}

TEST_P(Writes, ALaterClauseMaySetWhatIsRequired) {
  EXPECT_EQ(
      Town(GetParam()).ask("MERGE (r:Robot {id: 6}) ON CREATE SET r.model = 'm' RETURN r.model"),
      R"(["m"])");
}

TEST_P(Writes, AToOneEdgeIsOneAtATime) {
  TestGraph homes(GetParam(), R"(
    nodes.N = { key = "id", properties = { id = "integer" } }
    edges.AT = { from = "N", to = "N", to_one = true, valid_from = "from", valid_until = "until", properties = { from = "time", until = "time" } }
    load = [{ file = "at.csv", edge = "AT", times = "milliseconds" }])");
  EXPECT_EQ(homes.ask("CREATE (a:N {id: 1})-[:AT {from: 10, until: 20}]->(:N {id: 2}), (a)-[:AT "
                      "{from: 20, until: 30}]->(:N {id: 3})"),
            "none");
  EXPECT_THAT(homes.ask("MATCH (a {id: 1}) CREATE (a)-[:AT {from: 29}]->(a)"),
              HasSubstr("its one AT already"));
  homes.scratch.write("at.csv", "a,b, From ,until\n1,2,30,40\n,,,\n1,3,39,50\n");
  EXPECT_THAT(homes.load(homes.scratch.root()), HasSubstr("at.csv:4: 1 has its one AT already"));
  EXPECT_EQ(homes.ask("MATCH ({id: 1})-->(n) RETURN n.id", {}, {25}), "[3]");
  EXPECT_EQ(homes.ask("MATCH (a {id: 1}) DELETE a"), "none");
}

TEST_P(Writes, AnEdgeStaysSortedByItsSource) {
  Town town(GetParam());
  town.ask("MATCH (b {id: 5}) SET b.age = 99");
  town.ask("MATCH (b {id: 1}) REMOVE b.age");
  EXPECT_EQ(
      town.ask("MATCH ({name: 'Oslo'})<-[e:LIVES_IN]-(b) RETURN b.id, b.age, e ORDER BY b.age"),
      R"([2,25,{"_type":"LIVES_IN"}] [5,99,{"_type":"LIVES_IN"}] [1,null,{"_type":"LIVES_IN"}])");
}

TEST_P(Writes, AnEdgeStaysSortedByATime) {
  TestGraph forum(GetParam(), R"(
    nodes.N = { key = "id", properties = { id = "integer", at = "time" } }
    edges.BY = { from = "N", to = "N", to_one = true, sorted_by = "at" })");
  forum.ask(
      "CREATE (a:N {id: 1}), (:N {id: 2, at: 10})-[:BY]->(a), (:N {id: 3, at: 20})-[:BY]->(a)");
  forum.ask("MATCH (n {id: 2}) SET n.at = datetime('2026-05-05T10:00:00Z')");
  EXPECT_EQ(forum.ask("MATCH (:N {id: 1})<-[:BY]-(n) RETURN n.id ORDER BY n.at DESC"), "[2] [3]");
}

TEST_P(Writes, AChangedPeriodHoldsForThePastToo) {
  TestGraph homes(GetParam(), R"(
    nodes.N = { key = "id", properties = { id = "integer" } }
    edges.AT = { from = "N", to = "N", to_one = true, valid_from = "from", valid_until = "until", properties = { from = "time", until = "time", rent = "integer" } })");
  homes.ask("CREATE (:N {id: 1})-[:AT {from: 10}]->(:N {id: 2})");
  homes.ask("MATCH ()-[e]->() SET e.rent = 5");
  EXPECT_EQ(homes.ask("MATCH ()-[e]->() SET e.until = 20 RETURN e.rent"), "[5]");
  homes.ask("MATCH (a {id: 1}) CREATE (a)-[:AT {from: 20}]->(:N {id: 3})");
  EXPECT_EQ(homes.ask("MATCH ({id: 1})-->(n) RETURN n.id", {}, {15}), "[2]");
  EXPECT_EQ(homes.ask("MATCH ({id: 1})-->(n) RETURN n.id", {}, {25}), "[3]");
}

TEST_P(Writes, TwoShortestPathsMayShareAnEdge) {
  TestGraph line(GetParam(), R"(
    nodes.N = { key = "id", properties = { id = "integer" } }
    edges.TO = { from = "N", to = "N" })");
  line.ask("CREATE (:N {id: 1})-[:TO]->(:N {id: 2})-[:TO]->(:N {id: 3})");
  EXPECT_EQ(line.ask("MATCH p = shortestPath((a {id: 1})-[*]->({id: 3})), "
                     "q = shortestPath((a)-[*]->({id: 2})) RETURN length(p), length(q)"),
            "[2,1]");
}

TEST_P(Writes, ThePastKeepsWhatWasChangedOrDeleted) {
  const Time empty = moment_between();
  Town town(GetParam());
  const Time first = moment_between();
  town.ask("MATCH (b {id: 2}) SET b.age = 26");
  const Time second = moment_between();
  town.ask("MATCH (b {id: 2}) DETACH DELETE b");
  town.ask("CREATE (:Person {id: 2, age: 1})");
  const char* query =
      "MATCH (b:Being {id: 2}) OPTIONAL MATCH (b)-[:BOSS*2]->(c) RETURN b.age, c.id";
  EXPECT_EQ(town.ask(query, {}, {empty}), "none");
  EXPECT_EQ(town.ask(query, {}, {first}), "[25,3]");
  EXPECT_EQ(town.ask(query, {}, {second}), "[26,3]");
  EXPECT_EQ(town.ask(query), "[1,null]");
  EXPECT_THAT(town.ask("MATCH (b {id: 2}) RETURN b", {}, {first}), HasSubstr(R"("age":25)"));
  EXPECT_THAT(town.ask("CREATE (:Person {id: 9})", {}, {first}),
              HasSubstr("the past cannot be changed"));
}

TEST_P(Writes, ValidTimeHidesNodesAndEdgesOutsideIt) {
  TestGraph jobs(GetParam(), R"(
    nodes.Firm = { key = "id", valid_from = "from", valid_until = "until", properties = { id = "integer", from = "time", until = "time" } }
    edges.OWNS = { from = "Firm", to = "Firm", valid_from = "from", valid_until = "until", properties = { from = "time", until = "time" } })");
  jobs.ask(
      "CREATE (:Firm {id: 1, from: 0})-[:OWNS {from: 10, until: 50}]->(:Firm {id: 2, from: 0, "
      "until: 30})-[:OWNS {from: 20}]->(:Firm {id: 3, from: 0})");
  for (const auto& [time, owned] :
       {std::pair(9, "none"), {10, "[2]"}, {20, "[2] [3]"}, {30, "none"}})
    EXPECT_EQ(jobs.ask("MATCH ({id: 1})-[*]->(f) RETURN f.id ORDER BY f.id", {}, {time}), owned)
        << time;
  EXPECT_EQ(jobs.ask("MATCH (f) RETURN f.id ORDER BY f.id"), "[1] [3]");
  EXPECT_EQ(jobs.ask("MATCH ({id: 3})--(f) RETURN f.id"), "none");
}

}  // namespace
}  // namespace annals::testing
