#include <array>
#include "graph/test_graph.hpp"

namespace annals::testing {
namespace {

using Load = OnBoth;
INSTANTIATE_TEST_SUITE_P(Graph, Load, both_databases, database_name);

constexpr const char* shop_schema = R"(
  nodes.Item = { key = "code", properties = { code = "text", price = "float", sold = "time", new = "boolean" } }
  edges.PART_OF = { from = "Item", to = "Item", to_one = true, sorted_by = "sold", properties = { count = "integer" } }
  load = [{ file = "parts.csv", edge = "PART_OF" }, { file = "items.csv", node = "Item" }])";
constexpr const char* no_parts = "a,b\n";

std::string load_shop(TestGraph& shop, std::string_view items, std::string_view parts) {
  shop.scratch.write("items.csv", items);
  shop.scratch.write("parts.csv", parts);
  return shop.load(shop.scratch.root());
}

TEST_P(Load, AFileAsASpreadsheetSavesItIsReadWhole) {
  TestGraph shop(GetParam(), shop_schema);
  EXPECT_EQ(load_shop(shop,
                      "\xEF\xBB\xBF"
                      "code,price,sold,new\r\n\" "
                      "a,\"\"b\"\"\r\nc\",1.5,1987-09-18,TRUE\r\n\r\n\\N,,2010-06-27T23:36:57.962+"
                      "0000,\r\nx,2,1772582400005,false",
                      "id,id,count\nx,\\N,3\n"),
            "");
  EXPECT_EQ(
      shop.ask("MATCH (i) RETURN i.code, i.price, i.sold, i.new ORDER BY i.code"),
      R"([" a,\"b\"\u000ac",1.5,558921600000,true] ["\\N",null,1277681817962,null] ["x",2.0,1772582400005,false])");
  EXPECT_EQ(shop.ask("MATCH ({code: '\\\\N'})<-[p]-(i) RETURN i.sold, p.count"),
            "[1772582400005,3]");
}

TEST_P(Load, TheHeaderShowsTheSeparator) {
  for (const char* items : {"code;price\nb, c;1.5\n", "\"code\"\t\"price\"\nb, c\t1.5\n",
                            "sep=|\r\ncode|price\r\nb, c|1.5\r\n", ";\ncode;price\nb, c;1.5\n"}) {
    TestGraph shop(GetParam(), shop_schema);
    EXPECT_EQ(load_shop(shop, items, "a;b;count\nb, c;b, c;3.0\n"), "");
    EXPECT_EQ(shop.ask("MATCH (i)-[p]->() RETURN i.code, i.price, p.count"), R"(["b, c",1.5,3])");
  }
}

TEST_P(Load, EachRuleSaysWhoseKeysAFileHoldsAndHowItIsWritten) {
  TestGraph farm(GetParam(), R"(
    nodes.Cow = { key = "id", properties = { id = "integer", name = "text" } }
    nodes.Hen = { key = "id", properties = { id = "integer", name = "text" } }
    nodes.Barn = { key = "id", properties = { id = "integer" } }
    edges.IN = { from = ["Cow", "Hen"], to = "Barn", to_one = true }
    load = [{ file = "cows.csv", node = "Cow", separator = "|", quotes = false },
            { file = "birds/hens.csv", node = "Hen" },
            { file = "birds/more.csv", node = "Hen", optional = true },
            { file = "barns.csv", node = "Barn" },
            { file = "cows_in.csv", edge = "IN", from = "Cow" },
            { file = "birds/in.csv", edge = "IN", from = "Hen", optional = true }])");
  farm.scratch.write("cows.csv", "id|name\n1|\"Bel\", the elder \n");
  farm.scratch.write("birds/hens.csv", "id,name\n1,Dot\n");
  farm.scratch.write("barns.csv", "id\n1\n2\n");
  farm.scratch.write("cows_in.csv", "Cow.id,Barn.id\n1,2\n");
  farm.scratch.write("birds/in.csv", "Barn.id,Hen.id\n1,1\n");
  EXPECT_EQ(farm.load(farm.scratch.root()), "");
  EXPECT_EQ(farm.ask("MATCH (animal)-[:IN]->(barn) RETURN animal.name, barn.id ORDER BY barn.id"),
            R"(["Dot",1] ["\"Bel\", the elder ",2])");
}

TEST_P(Load, ABadRowIsNamedAndNothingIsLoaded) {
  TestGraph shop(GetParam(), shop_schema);
  ASSERT_EQ(load_shop(shop, "code,sold\nold,1772582400007\n", no_parts), "");
  for (const auto& [items, parts, cause] : std::vector<std::array<std::string, 3>>{
           {"code,price\na,1\n\nb,cheap\n", no_parts,
            "items.csv:4: price takes float, not \"cheap\""},
           {"code,price\na,1\nb\n", no_parts, "items.csv:3: it has 1 field, and the header has 2"},
           {"code,sold\na,44525\n", no_parts, "sold has \"44525\", whose unit is unclear"},
           {"code,price\n,1\n", no_parts, "items.csv:2: code is required"},
           {"code:price\na:1\n", no_parts, "items.csv:1: the header has no column \"code\""},
           {"code,prise\na,1\n", no_parts, R"(no property "prise"; did you mean "price"?)"},
           {"code,price\n\"\",1\n", no_parts, "items.csv:2: code is required"},
           {"code\na\n", "to,part\na,old\n", "parts.csv:1: the header leaves open which way"},
           {"code\na\n", "target,origin\na,old\n", "parts.csv:1: the header leaves open which way"},
           {"code\na\n", "id,from_p,to_p\na,a,old\n",
            "parts.csv:1: the header leaves open which way"},
           {"code\na\n", "a,old\nold,a\n", "parts.csv:1: the header is missing"},
           {"code\na\n", "Parts\na,old\n", "parts.csv:2: the header is missing"},
           {"code\na\nold\n", no_parts, "items.csv:3: another Item has the key \"old\" already"},
           {"code\na\n\"b\n", no_parts, "items.csv:3: a quoted field does not end"},
           {"code\ncaf\xE9\n", no_parts, "items.csv:2: it is not text in UTF-8"},
           {"code\na\n", "a,b\na,old\nold,b\n", "parts.csv:3: there is no Item with the key \"b\""},
           {"code\na\n", "a,b\na,old\na,a\n", "parts.csv:3: a has its one PART_OF already"}}) {
    EXPECT_THAT(load_shop(shop, items, parts), HasSubstr(cause));
    EXPECT_EQ(shop.ask("MATCH (i) OPTIONAL MATCH (i)-[e]-() RETURN i.code, count(e)"),
              R"(["old",0])");
  }
  EXPECT_EQ(load_shop(shop, "code\nnew\n", "a,b\nold,new\n"), "");
  EXPECT_EQ(shop.ask("MATCH ({code: 'new'})<--(i) RETURN i.sold"), "[1772582400007]");
}

TEST(GraphSchema, AFaultIsNamed) {
  const std::string node =
      "nodes.A = { key = 'id', properties = { id = 'integer', name = 'text' } }\n";
  for (const auto& [toml, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "declares no node type"},
           {"nodes.A.properties.id = 'integer'", "nodes.A needs a key"},
           {"nodes.A.properties.id = 'number'", "must be integer, float"},
           {"nodes.A.extends = 'A'", "extends itself"},
           {node + "edges.E = { from = 'A', to = 'B' }", "no node type \"B\""},
           {node + "edges.E = { from = 'A', to = 'A', toone = true }", "unknown key \"toone\""},
           {node + "load = [{ file = 'f', node = 'A', times = 'days' }]", "must be one of seconds"},
           {node + "load = [{ file = 'f', node = 'A', times = { name = 'dmy' } }]", "no time of A"},
           {node + "load = [{ file = 'f', node = 'A', type_column = 't' }]", "has no subtypes"},
           {node + "edges.E = { from = 'A', to = 'A', sorted_by = 'name' }",
            "an integer or a time"}}) {
    EXPECT_THAT([&] { std::ignore = graph::read_schema(toml); },
                ::testing::ThrowsMessage<Error>(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace annals::testing
