#include <fmt/core.h>

#include <array>

#include "base/text.hpp"
#include "graph/storage/load.hpp"
#include "graph/test_graph.hpp"

namespace annals::testing {
namespace {

using Spreadsheets = OnBoth;
INSTANTIATE_TEST_SUITE_P(Graph, Spreadsheets, both_databases, database_name);

constexpr const char* office_types = R"(
  nodes.Site = { key = "id", properties = { id = "integer", name = "text", area = "float", seats = "integer", opened = "time" } }
  nodes.Clerk = { key = "badge", properties = { badge = "integer" } }
  edges.SUPPLIES = { from = "Site", to = "Site", properties = { start = "integer", end = "integer" } }
  edges.WORKS_AT = { from = "Clerk", to = "Site" }
)";

// Loads one file by one rule beside three sites and clerks. Gives the answer, or the load's error.
std::string after_load(graph::Dialect dialect, std::string_view rule, std::string_view file,
                       std::string_view query) {
  TestGraph office(dialect, fmt::format("{}load = [{{ file = 'f.csv', {} }}]", office_types, rule));
  office.ask("UNWIND [101, 102, 103] AS id CREATE (:Site {id: id}), (:Clerk {badge: id})");
  office.scratch.write("f.csv", file);
  const std::string error = office.load(office.scratch.root());
  return error.empty() ? office.ask(query) : error;
}

// The values that the fields of one column become, or the error.
std::string column_of(graph::Dialect dialect, std::string_view property,
                      const std::vector<std::string>& fields, std::string_view setting = "",
                      char separator = ';') {
  std::string file = fmt::format("id{}{}\n", separator, property);
  for (std::size_t at = 0; at < fields.size(); ++at)
    file += fmt::format("{}{}\"{}\"\n", at, separator, fields[at]);
  return after_load(
      dialect, fmt::format("node = 'Site'{}{}", setting.empty() ? "" : ", ", setting), file,
      fmt::format("MATCH (s:Site) WHERE s.id < 100 RETURN {} ORDER BY s.id",
                  property == "opened" ? "toInteger(s.opened)" : fmt::format("s.{}", property)));
}

TEST_P(Spreadsheets, LoadAsTheCleanFileDoes) {
  std::string utf16 = "\xFF\xFE";
  for (const char16_t unit : std::u16string_view(u"id\tname\tarea\r\n1\tZü, €🏠\t2.5\r\n"))
    utf16 += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
  for (const std::string& file : std::vector<std::string>{
           "id,name,area\n1,\"Zü, €🏠\",2.5\n", "ID;Name;Area\r\n1;Zü, €🏠;2,5\r\n",
           "id,name,area\n1,\"Zü, €🏠\",\"2,5\"\n",
           "Sites, March 2026;;\n;;\nid;name;area\n1;Zü, €🏠;2,5\n",
           "Sites\nExported\t2026-03-04\n\nid\tname\tarea\n1\tZü, €🏠\t2.5\n",
           ",id,checked by,name,area,\n0,1,Ann,\"Zü, €🏠\",2.5,\n", utf16}) {
    EXPECT_EQ(after_load(GetParam(), "node = 'Site'", file,
                         "MATCH (s:Site {id: 1}) RETURN s.name, s.area"),
              R"(["Zü, €🏠",2.5])")
        << file;
  }
}

TEST_P(Spreadsheets, WhatIsPassedOverIsReported) {
  TestGraph office(
      GetParam(),
      fmt::format("{}load = [{{ file = 'f.csv', node = 'Site', ignore = 'memo' }}]", office_types));
  office.scratch.write("f.csv", "Sites\nid,memo,colour\n1,a,red\n");
  const graph::LoadedFile file =
      graph::load_files(*office.backend, office.graph.schema(), office.scratch.root()).at(0);
  EXPECT_EQ(file.title_rows, 1);
  EXPECT_THAT(file.unknown_columns, ElementsAre("colour"));
}

TEST_P(Spreadsheets, AnEdgesEndsGoByTheirNames) {
  for (const auto& [rule, file] : std::vector<std::pair<std::string, std::string>>{
           {"edge = 'SUPPLIES'", "a,b\n101,102\n"},
           {"edge = 'SUPPLIES'", "to,from\n102,101\n"},
           {"edge = 'SUPPLIES'", "row;Target ID;Source ID\n7;102;101\n"},
           {"edge = 'SUPPLIES'", "Who supplies whom, 2026;\na;b\n101;102\n"},
           {"edge = 'SUPPLIES'", "a,b,start,end\n101,102,103,101\n"},
           {"edge = 'SUPPLIES', from_column = 'seller', to_column = 'buyer'",
            "buyer,seller\n102,101\n"},
           {"edge = 'WORKS_AT'", "Site.id,Clerk.badge\n102,101\n"}}) {
    EXPECT_EQ(
        after_load(GetParam(), rule, file, "MATCH (a)-->(b) RETURN coalesce(a.id, a.badge), b.id"),
        "[101,102]")
        << file;
  }
}

TEST_P(Spreadsheets, AQuotedEmptyFieldIsTextAndABareOneIsNull) {
  EXPECT_EQ(after_load(GetParam(), "node = 'Site'", "id,name,area\n1,\"\",\"\"\n2,,\n",
                       "MATCH (s:Site) WHERE s.id < 3 RETURN s.name, s.area ORDER BY s.id"),
            R"(["",null] [null,null])");
}

TEST_P(Spreadsheets, ANumbersMarksAreSettledByItsColumn) {
  EXPECT_EQ(column_of(GetParam(), "area", {"1.234", "2,5", "-1.234.567,25", "1 000,5"}),
            "[1234.0] [2.5] [-1234567.25] [1000.5]");
  EXPECT_EQ(column_of(GetParam(), "area", {"1,234", "2.5", "1e3"}), "[1234.0] [2.5] [1000.0]");
  EXPECT_EQ(column_of(GetParam(), "area", {"1,234"}), "[1.234]");
  EXPECT_EQ(column_of(GetParam(), "seats", {"1,234", "1,234,567", "3.0"}), "[1234] [1234567] [3]");
  EXPECT_EQ(column_of(GetParam(), "seats", {"1.000"}, "decimal = ','"), "[1000]");
  EXPECT_THAT(column_of(GetParam(), "seats", {"1.000"}), HasSubstr("may be decimal"));
  EXPECT_THAT(column_of(GetParam(), "area", {"1,234"}, "", ','), HasSubstr("may be decimal"));
  EXPECT_THAT(column_of(GetParam(), "area", {"1.5", "2,5"}), HasSubstr("its decimal mark is"));
  EXPECT_THAT(column_of(GetParam(), "seats", {"2,5"}), HasSubstr("takes integer"));
}

TEST_P(Spreadsheets, AnAmbiguousTimeIsRefusedUntilTheRuleSettlesIt) {
  for (const auto& [field, cause, setting] : std::vector<std::array<std::string, 3>>{
           {"20260304", "as milliseconds it would be 1970-01-01", "times = 'ymd'"},
           {"202603040000", "it would be 1976", "times = 'ymd'"},
           {"1772582400", "it would be 1970-01-21", "times = { opened = 'seconds' }"},
           {"1772582400.0001", "unit is unclear", "times = 'seconds'"},
           {"1772582400000000", "past the year 9999", "times = 'microseconds'"},
           {"1772582400000000000", "past the year 9999", "times = 'nanoseconds'"},
           {"46085", "unit is unclear", "times = 'spreadsheet'"},
           {"04/03/2026", "whether the day or the month", "times = 'dmy'"},
           {"3/4/2026 12:00 AM", "whether the day or the month", "times = 'mdy'"}}) {
    EXPECT_THAT(column_of(GetParam(), "opened", {field}), HasSubstr(cause));
    EXPECT_EQ(column_of(GetParam(), "opened", {field, "2026-03-04"}, setting),
              "[1772582400000] [1772582400000]")
        << field;
  }
}

TEST_P(Spreadsheets, ATimeIsJudgedWithTheRestOfItsColumn) {
  const auto times = [](const std::vector<std::string>& fields) {
    return column_of(GetParam(), "opened", fields);
  };
  EXPECT_EQ(times({"86400000", "-86400000", "558921600000"}),
            "[86400000] [-86400000] [558921600000]");
  EXPECT_EQ(times({"253402214400000", "1772582400000"}), "[253402214400000] [1772582400000]");
  EXPECT_THAT(times({"1772582400000", "1772582400"}), HasSubstr("f.csv:3: opened has"));
  EXPECT_EQ(times({"04/03/2026", "14/03/2026 0:01"}), "[1772582400000] [1773446460000]");
  EXPECT_EQ(times({"03/04/2026", "03/14/2026"}), "[1772582400000] [1773446400000]");
  EXPECT_EQ(times({"4.3.2026"}), "[1772582400000]");
  EXPECT_THAT(times({"14/03/2026", "03/14/2026"}), HasSubstr("in the other order"));
  EXPECT_THAT(times({"14/03/26"}), HasSubstr("takes time"));
}

TEST_P(Spreadsheets, AColumnMayNameEachRowsSubtype) {
  TestGraph world(GetParam(), R"(
    nodes.Place = { key = "id", properties = { id = "integer", type = "text" } }
    nodes.City = { extends = "Place", properties = { mayor = "text" }, required = "mayor" }
    nodes.Country.extends = "Place"
    edges.IN = { from = "City", to = "Country" }
    load = [{ file = "places.csv", node = "Place", type_column = "type" }, { file = "in.csv", edge = "IN" }])");
  const auto load = [&](std::string_view places) {
    world.scratch.write("places.csv", fmt::format("id,type,mayor\n{}", places));
    world.scratch.write("in.csv", "a,b\n1,2\n");
    return world.load(world.scratch.root());
  };
  EXPECT_THAT(load("1,town,Ann\n"), HasSubstr("places.csv:2: \"town\" is no subtype of Place"));
  EXPECT_THAT(load("1,country,Ann\n"), HasSubstr("Country has no property \"mayor\""));
  EXPECT_THAT(load("1,city,\n"), HasSubstr("mayor is required"));
  EXPECT_THAT(load("2,city,Ann\n1,country,\n"), HasSubstr("there is no City with the key \"1\""));
  EXPECT_EQ(load("1,city,Ann\n2,COUNTRY,\"\"\n"), "");
  EXPECT_EQ(world.ask("MATCH (a:City)-->(b:Country) RETURN a.type, a.mayor, b.id"),
            R"(["city","Ann",2])");
}

}  // namespace
}  // namespace annals::testing
