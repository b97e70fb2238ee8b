#include "graph/binder/functions.hpp"

#include <algorithm>
#include <array>

namespace annals::graph {
namespace {

// SQLite's own arithmetic turns an overflow into a float and a division by zero into null, and its
// letters are ASCII. So it is given the functions that start with "graph_".
constexpr auto functions = std::to_array<Function>({
    {"and", "bb", 'b', "({0} AND {1})"},
    {"or", "bb", 'b', "({0} OR {1})"},
    {"xor", "bb", 'b', "({0} <> {1})"},
    {"not", "b", 'b', "(NOT {0})"},
    {"is null", "a", 'b', "({0} IS NULL)"},
    {"is not null", "a", 'b', "({0} IS NOT NULL)"},
    {"+", "ii", 'i', "graph_integer(0, {0}, {1})", "({0} + {1})"},
    {"-", "ii", 'i', "graph_integer(1, {0}, {1})", "({0} - {1})"},
    {"*", "ii", 'i', "graph_integer(2, {0}, {1})", "({0} * {1})"},
    {"/", "ii", 'i', "graph_integer(3, {0}, {1})", "({0} / {1})"},
    {"%", "ii", 'i', "graph_integer(4, {0}, {1})", "({0} % {1})"},
    {"+", "nn", 'f', "graph_finite({0} + {1})", "({0} + {1})"},
    {"-", "nn", 'f', "graph_finite({0} - {1})", "({0} - {1})"},
    {"*", "nn", 'f', "graph_finite({0} * {1})", "({0} * {1})"},
    {"/", "nn", 'f', "graph_real(0, {0}, {1})", "({0}::float8 / {1})"},
    {"^", "nn", 'f', "graph_real(1, {0}, {1})", "power({0}::float8, {1}::float8)"},
    {"sqrt", "n", 'f', "graph_real(1, {0}, 0.5)", "power({0}::float8, 0.5::float8)"},
    {"+", "tt", 't', "({0} || {1})"},
    {"+", "ti", 't', "({0} || CAST({1} AS TEXT))"},
    {"+", "it", 't', "(CAST({0} AS TEXT) || {1})"},
    {"starts with", "tt", 'b', "(instr({0}, {1}) = 1)", "starts_with({0}, {1})"},
    {"ends with", "tt", 'b', "graph_ends_with({0}, {1})",
     "starts_with(reverse({0}), reverse({1}))"},
    {"contains", "tt", 'b', "(instr({0}, {1}) > 0)", "(strpos({0}, {1}) > 0)"},
    {"abs", "i", 'i', "abs({0})"},
    {"abs", "n", 'f', "abs({0})"},
    {"ceil", "n", 'f', "ceil({0} + 0.0)", "ceil({0}::float8)"},
    {"floor", "n", 'f', "floor({0} + 0.0)", "floor({0}::float8)"},
    {"round", "n", 'f', "floor({0} + 0.5)", "floor({0}::float8 + 0.5)"},
    {"round", "ni", 'f', "(floor({0} * pow(10, {1}) + 0.5) / pow(10, {1}))",
     "(floor({0} * 10::float8 ^ {1} + 0.5) / 10::float8 ^ {1})"},
    {"%", "nn", 'f', "({0} - {1} * trunc(graph_real(0, {0}, {1})))",
     "({0} - {1} * trunc({0}::float8 / {1}))"},
    {"sign", "n", 'i', "sign({0})", "sign({0})::bigint"},
    {"size", "t", 'i', "length({0})", "length({0})::bigint"},
    {"size", "l", 'i', "json_array_length({0})", "jsonb_array_length({0})::bigint"},
    {"++", "ll", '=', "graph_concatenate({0}, {1})", "({0} || {1})"},
    {"reverse", "t", 't', "graph_reverse(0, {0})", "reverse({0})"},
    {"reverse", "l", '=', "graph_reverse(1, {0})",
     "(SELECT (SELECT coalesce(jsonb_agg(v ORDER BY i DESC), '[]') FROM jsonb_array_elements(l) "
     "WITH ORDINALITY e(v, i)) FROM (SELECT {0} AS l) a WHERE l IS NOT NULL)"},
    {"[..]", "lii", '=', "graph_slice({0}, {1}, {2})",
     "(SELECT (SELECT coalesce(jsonb_agg(v ORDER BY i), '[]') FROM jsonb_array_elements(l) WITH "
     "ORDINALITY e(v, i) WHERE i > f + (f < 0)::int * jsonb_array_length(l) AND i <= t + (t < "
     "0)::int * jsonb_array_length(l)) FROM (SELECT {0} AS l, {1} AS f, {2} AS t) a WHERE (l, f, "
     "t) IS NOT NULL)"},
    {"tolower", "t", 't', "graph_case(0, {0})",
     R"((lower(({0}) COLLATE "und-x-icu") COLLATE "C"))"},
    {"toupper", "t", 't', "graph_case(1, {0})",
     R"((upper(({0}) COLLATE "und-x-icu") COLLATE "C"))"},
    {"trim", "t", 't', "trim({0}, ' \t\r\n')", "btrim({0}, ' \t\r\n')"},
    {"ltrim", "t", 't', "ltrim({0}, ' \t\r\n')"},
    {"rtrim", "t", 't', "rtrim({0}, ' \t\r\n')"},
    {"replace", "ttt", 't', "replace({0}, {1}, {2})"},
    {"substring", "ti", 't', "substr({0}, max({1}, 0) + 1)",
     "substr({0}, int4larger({1}::int, 0) + 1)"},
    {"substring", "tii", 't', "substr({0}, max({1}, 0) + 1, max({2}, 0))",
     "substr({0}, int4larger({1}::int, 0) + 1, int4larger({2}::int, 0))"},
    {"left", "ti", 't', "substr({0}, 1, max({1}, 0))", "left({0}, int4larger({1}::int, 0))"},
    {"right", "ti", 't', "substr({0}, -max({1}, 0), max({1}, 0))",
     "right({0}, int4larger({1}::int, 0))"},
    {"split", "tt", 'T', "graph_split({0}, {1})",
     "(SELECT CASE WHEN t = '' THEN '[\"\"]' ELSE to_jsonb(string_to_array(t, nullif(s, ''))) END "
     "FROM (SELECT {0} AS t, {1} AS s) a WHERE s IS NOT NULL)"},
    {"range", "ii", 'I', "graph_range({0}, {1}, 1)",
     "to_jsonb(ARRAY(SELECT generate_series({0}, {1})))"},
    {"range", "iii", 'I', "graph_range({0}, {1}, {2})",
     "to_jsonb(ARRAY(SELECT generate_series({0}, {1}, {2})))"},
    {"tostring", "t", 't', "{0}"},
    {"tostring", "i", 't', "CAST({0} AS TEXT)", R"(({0}::text COLLATE "C"))"},
    {"tostring", "n", 't', "graph_digits({0})",
     R"(regexp_replace({0}::text COLLATE "C", '^(-?[0-9]+)$', '\1.0'))"},
    {"tostring", "b", 't', "(CASE {0} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END)",
     R"(({0}::text COLLATE "C"))"},
    {"tointeger", "i", 'i', "{0}"},
    {"tointeger", "n", 'i', "graph_whole({0})", "trunc({0})::bigint"},
    {"tointeger", "t", 'i', "graph_number(0, {0})",
     R"(substring({0} FROM '^([-+]?[0-9]+)(\.[0-9]*)?$')::bigint)"},
    {"tofloat", "n", 'f', "({0} + 0.0)", "{0}::float8"},
    {"tofloat", "t", 'f', "graph_number(1, {0})",
     R"(substring({0} FROM '^([-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)$')::float8)"},
});

bool accepts(char letter, const Type& type) {
  switch (letter) {
    case 'b':
      return type.is(Kind::boolean);
    case 'i':
      return type.is(Kind::integer);
    case 'n':
      return type.is_number();
    case 't':
      return type.is(Kind::text);
    case 'l':
      return type.depth > 0;
    default:
      return true;
  }
}

}  // namespace

const Function* find_function(std::string_view name, const std::vector<Type>& arguments) {
  const auto* found = std::ranges::find_if(functions, [&](const Function& function) {
    return function.name == name &&
           std::ranges::equal(function.takes, arguments, [](char letter, const Type& type) {
             return type.is(Kind::null) || accepts(letter, type);
           });
  });
  return found != functions.end() ? found : nullptr;
}

Type type_taken(const Function& function, std::size_t place) {
  const char letter = function.takes[place];
  if (letter == 'b' || letter == 't') return {letter == 'b' ? Kind::boolean : Kind::text};
  return {Kind::integer, letter == 'l' ? 1 : 0};
}

Type result_of(const Function& function) {
  constexpr std::string_view letters = "_bift_BIFT";
  if (function.gives == '=') return {};
  const std::size_t place = letters.find(function.gives);
  return {static_cast<Kind>(place % 5), static_cast<int>(place / 5)};
}

bool is_aggregate(std::string_view name) {
  return std::ranges::count(std::array{"count", "sum", "avg", "min", "max", "collect"}, name) > 0;
}

bool is_comparison(std::string_view name) {
  return std::ranges::count(std::array{"=", "<>", "<", "<=", ">", ">="}, name) > 0;
}

}  // namespace annals::graph
