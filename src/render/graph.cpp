// Query results, schemas and loads.
#include <fmt/core.h>

#include "base/csv.hpp"
#include "base/text.hpp"
#include "render/render.hpp"

namespace annals::render {
namespace {

constexpr std::size_t max_cell_characters = 48;

bool is_number(const graph::Value& value) {
  return std::holds_alternative<std::int64_t>(value) || std::holds_alternative<double>(value);
}

std::string cell_of(const graph::Value& value, bool is_csv) {
  const auto* text = std::get_if<std::string>(&value);
  if (is_csv && value.is_null()) return {};
  const std::string shown = text != nullptr ? *text : graph::to_json(value);
  return is_csv && !is_number(value) ? csv_text(safe(shown)) : shown;
}

std::string alignment_of(const graph::Answer& answer) {
  std::string alignment(answer.columns.size(), 'l');
  for (const graph::Row& row : answer.rows) {
    for (std::size_t at = 0; at < row.size(); ++at)
      alignment[at] = is_number(row[at]) ? 'r' : alignment[at];
  }
  return alignment;
}

// On a terminal, one long text must not push the other columns out of sight.
std::vector<std::vector<std::string>> narrowed(std::vector<std::vector<std::string>> rows,
                                               const Style& style) {
  for (std::vector<std::string>& row : rows) {
    for (std::size_t at = 0; at + 1 < row.size() && style.columns != 0; ++at)
      row[at] = one_line(row[at], max_cell_characters);
  }
  return rows;
}

std::string rows_text(const graph::Answer& answer, bool is_csv, const Style& style) {
  std::vector<std::vector<std::string>> rows(1);
  for (const std::string& column : answer.columns) rows.front().push_back(cell_of(column, is_csv));
  for (const graph::Row& row : answer.rows) {
    rows.emplace_back();
    for (const graph::Value& value : row) rows.back().push_back(cell_of(value, is_csv));
  }
  if (!is_csv) return table(narrowed(std::move(rows), style), alignment_of(answer), style);
  std::string text;
  for (const std::vector<std::string>& row : rows) text += join(row, ",") + "\n";
  return text;
}

std::string properties_text(const graph::Schema& schema, const graph::EntityType& type) {
  const graph::Table& own = schema.tables[type.table];
  std::vector<std::string> parts;
  parts.reserve(type.properties.size());
  for (const std::size_t place : type.properties)
    parts.push_back(fmt::format("{}: {}{}", own.properties[place].name,
                                own.properties[place].type_name(), own.key == place ? " key" : ""));
  return parts.empty() ? "" : " {" + join(parts, ", ") + "}";
}

}  // namespace

Page page_of(const api::QueryAnswer& result, const Style& style) {
  if (!result.sql.empty()) return {safe(result.sql + "\n\n" + result.plan)};
  Page page;
  if (!result.answer.columns.empty())
    page = {rows_text(result.answer, result.wants_csv, style),
            counted(std::ssize(result.answer.rows), "row") + ".\n"};
  if (const auto& changes = result.answer.changes)
    page.notes += fmt::format(
        "Created {} and {}, set {}, deleted {} and {}.\n", counted(changes->nodes_created, "node"),
        counted(changes->edges_created, "edge"), counted(changes->properties_set, "value"),
        counted(changes->nodes_deleted, "node"), counted(changes->edges_deleted, "edge"));
  return page;
}

Page page_of(const api::GraphSchema& result, const Style& style) {
  const graph::Schema& schema = result.schema;
  std::string text;
  for (const graph::EntityType& type : schema.nodes)
    text +=
        safe_line(fmt::format("(:{}{})", join(type.labels, ":"), properties_text(schema, type))) +
        "\n";
  for (const graph::EntityType& type : schema.edges) {
    for (const auto& [from, to] : type.endpoints)
      text += safe_line(fmt::format(
                  "(:{})-[:{}{}]->(:{}){}", schema.names_of(graph::Kind::node, from), type.name,
                  properties_text(schema, type), schema.names_of(graph::Kind::node, to),
                  type.is_to_one ? ", at most one" : "")) +
              "\n";
  }
  return {text, result.is_new ? fmt::format("Created. {} graph load {} DIR fills it.\n",
                                            style.program, result.name)
                              : ""};
}

Page page_of(const api::GraphLoad& result, const Style& style) {
  std::vector<std::vector<std::string>> rows{{"ROWS", "TYPE", "FILE"}};
  for (const graph::LoadedFile& file : result.files)
    rows.push_back({with_commas(file.rows), file.type, file.file});
  return {table(rows, "rll", style)};
}

}  // namespace annals::render
