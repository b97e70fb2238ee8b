#include "graph/storage/alter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "graph/storage/schema_growth.hpp"
#include "graph/storage/tables.hpp"

namespace annals::graph {
namespace {

// The endings of a table's name, and of its past's.
constexpr std::array<std::string_view, 2> table_endings{"", "_past"};

// SQL for what a stored row becomes. The row is `r`, in a table that was renamed to old_NAME.
class Renumbering {
 public:
  Renumbering(const Schema& stored, const Schema& next) : stored_(&stored), next_(&next) {
    for (const Kind kind : {Kind::node, Kind::edge}) {
      for (const EntityType& type : stored.types(kind))
        tables_[type.table] = next.types(kind)[next.type_named(kind, type.name)].table;
    }
  }

  // From each stored table's place to its new one.
  [[nodiscard]] const std::map<std::size_t, std::size_t>& tables() const { return tables_; }

  [[nodiscard]] bool changes(std::size_t table, Dialect dialect) const {
    const Table& before = stored_->tables[table];
    const Table& after = next_->tables[tables_.at(table)];
    return columns(table) != column_names(before) ||
           indexed_columns(before, dialect) != indexed_columns(after, dialect);
  }

  // The table's own column_names(), if all stay as they are.
  [[nodiscard]] std::string columns(std::size_t table) const {
    const Table& before = stored_->tables[table];
    const Table& after = next_->tables[tables_.at(table)];
    std::string list =
        fmt::format("{}, {}, {}", id_in("id", {table}), type_in(before),
                    after.is_backdated && !before.is_backdated ? backdated(before) : "since");
    if (!before.key) {
      TypeSet sources = 0;
      TypeSet targets = 0;
      for (const auto& [from, to] :
           std::ranges::find(stored_->edges, table, &EntityType::table)->endpoints) {
        sources |= from;
        targets |= to;
      }
      list += fmt::format(", {}, {}", id_in("source", stored_->tables_of(Kind::node, sources)),
                          id_in("target", stored_->tables_of(Kind::node, targets)));
    }
    for (const Property& property : after.properties) {
      const std::optional<std::size_t> place = before.find(property.name);
      list += place ? fmt::format(", p{}", *place) : ", NULL";
    }
    return list;
  }

 private:
  [[nodiscard]] std::string id_in(const std::string& column,
                                  const std::vector<std::size_t>& tables) const {
    std::string cases;
    for (const std::size_t table : tables) {
      const auto places =
          static_cast<std::int64_t>(tables_.at(table)) - static_cast<std::int64_t>(table);
      if (places != 0)
        cases += fmt::format(" WHEN {} THEN {}", table, places * (std::int64_t{1} << table_shift));
    }
    if (cases.empty()) return column;
    return fmt::format("{0} + CASE {0} >> {1}{2} ELSE 0 END", column, table_shift, cases);
  }

  [[nodiscard]] std::string type_in(const Table& table) const {
    const Kind kind = table.kind();
    std::string cases;
    for (std::size_t number = 0; number < stored_->types(kind).size(); ++number) {
      const std::size_t renumbered = next_->type_named(kind, stored_->types(kind)[number].name);
      if ((table.members & only(number)) != 0 && renumbered != number)
        cases += fmt::format(" WHEN {} THEN {}", number, renumbered);
    }
    return cases.empty() ? "type" : fmt::format("CASE type{} ELSE type END", cases);
  }

  // Edges with valid time may now end at these nodes, so the first version of each loses its start.
  static std::string backdated(const Table& table) {
    return fmt::format(
        "CASE WHEN EXISTS (SELECT 1 FROM old_{}_past earlier WHERE earlier.id = r.id AND "
        "earlier.until <= r.since) THEN since ELSE {} - 1 END",
        table.name, INT64_MIN + 1);
  }

  const Schema* stored_;
  const Schema* next_;
  std::map<std::size_t, std::size_t> tables_;
};

void rebuild_tables(Backend& backend, const Schema& stored, const Schema& next) {
  const Renumbering renumbering(stored, next);
  std::map<std::size_t, std::size_t> copied = renumbering.tables();
  std::vector<Table> made = next.tables;
  for (const auto& [from, to] : renumbering.tables()) {
    if (renumbering.changes(from, backend.dialect())) continue;
    copied.erase(from);
    std::erase_if(
        made, [&name = next.tables[to].name](const Table& table) { return table.name == name; });
  }

  // All step aside first, as one table may take another's name.
  for (const auto& [from, to] : copied) {
    for (const std::string_view ending : table_endings)
      backend.run(
          fmt::format("ALTER TABLE {0}{1} RENAME TO old_{0}{1}", stored.tables[from].name, ending));
  }
  for (const Table& table : made) create_bare_table(backend, table);
  for (const auto& [from, to] : copied) {
    for (const std::string_view ending : table_endings)
      backend.run(fmt::format("INSERT INTO {1}{0} SELECT {2}{3} FROM old_{4}{0} r", ending,
                              next.tables[to].name, renumbering.columns(from),
                              ending.empty() ? "" : ", until", stored.tables[from].name));
    for (const std::string_view ending : table_endings)
      backend.run(fmt::format("DROP TABLE old_{}{}", stored.tables[from].name, ending));
  }
  for (const Table& table : made) {
    create_past_indexes(backend, table);
    create_indexes(backend, table);
  }
}

}  // namespace

void alter_schema(Backend& backend, const Schema& stored, const std::string& next_toml) {
  const Schema next = read_schema(next_toml);
  backend.in_transaction(true, [&] {
    require_growth(backend, stored, next);
    rebuild_tables(backend, stored, next);
    backend.run("UPDATE graph SET schema = " + mark(backend, 1, Kind::text), {next_toml});
  });
  backend.expected_schema = next_toml;
  backend.stop = {};
  backend.gather_statistics(table_names(next));
}

}  // namespace annals::graph
