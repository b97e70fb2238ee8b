#include "graph/storage/mapped.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <deque>

#include "base/hash.hpp"
#include "graph/storage/sqlite_backend.hpp"
#include "graph/storage/tables.hpp"

namespace annals::graph {
namespace {

constexpr int all_rows = -1;

// As SQLite sees it: a virtual table with the columns of a stored one.
struct MappedTable : sqlite3_vtab {
  using Index =
      std::vector<std::pair<Hash, std::size_t>>;  // Sorted hashes of a column, with their rows.

  SqliteBackend* backend = nullptr;
  const Table* table = nullptr;
  std::function<MappedRows()> fetch;
  std::array<std::int64_t, 3> first_ids{};  // Of its own rows, of its sources and of its targets.

  std::optional<MappedRows> fetched;
  std::map<int, Index> indexes;

  const MappedRows& rows() { return fetched ? *fetched : fetched.emplace(fetch()); }

  Value value(std::size_t row, int column) {
    const auto id = [this](std::size_t table_of, std::size_t place) {
      return first_ids.at(table_of) + static_cast<std::int64_t>(place);
    };
    const auto first = static_cast<int>(first_property_column(*table));
    if (column >= first)
      return rows().properties.at(table->properties[static_cast<std::size_t>(column - first)].name)(
          row);
    if (column > 2)
      return column == 3 ? id(1, rows().ends[row].first) : id(2, rows().ends[row].second);
    return column == 0 ? id(0, row)
                       : std::int64_t{column == 1 ? std::countr_zero(table->members) : 0};
  }

  // It may list a few rows too many, which SQLite rules out.
  std::span<const Index::value_type> find(int column, Hash wanted) {
    if (!indexes.contains(column)) {
      Index index;
      for (std::size_t row = 0; row < rows().count; ++row) {
        const Value own = value(row, column);
        const auto* text = std::get_if<std::string>(&own);
        if (!own.is_null())
          index.emplace_back(text != nullptr ? hash_text(*text) : static_cast<Hash>(own.integer()),
                             row);
      }
      std::ranges::sort(index);
      indexes[column] = std::move(index);
    }
    return std::ranges::equal_range(indexes[column], wanted, {}, &Index::value_type::first);
  }
};

struct MappedCursor : sqlite3_vtab_cursor {
  std::span<const MappedTable::Index::value_type> found;  // Empty: the rows are `at` to `end`.
  std::size_t at = 0;
  std::size_t end = 0;

  [[nodiscard]] MappedTable& table() const { return *static_cast<MappedTable*>(pVtab); }
  [[nodiscard]] std::size_t row() const { return found.empty() ? at : found[at].second; }

  void start(int column, sqlite3_value* wanted) {
    found = {};
    at = 0;
    end = table().rows().count;
    if (column == 0) {
      const std::int64_t place = sqlite3_value_int64(wanted) - table().first_ids[0];
      at = place < 0 ? end : static_cast<std::size_t>(place);
      end = std::min(end, at + 1);
    } else if (column != all_rows) {
      const bool is_text = sqlite3_value_type(wanted) == SQLITE_TEXT;
      const char* text =
          is_text ? reinterpret_cast<const char*>(sqlite3_value_text(wanted)) : nullptr;
      found = table().find(
          column, is_text ? hash_text({text, static_cast<std::size_t>(sqlite3_value_bytes(wanted))})
                          : static_cast<Hash>(sqlite3_value_int64(wanted)));
      end = found.size();
    }
  }
};

int choose_index(sqlite3_vtab* own, sqlite3_index_info* choice) {
  const Table& table = *static_cast<MappedTable*>(own)->table;
  const std::vector<int> indexed =
      table.key ? std::vector{0, static_cast<int>(first_property_column(table) + *table.key)}
                : std::vector{0, 3, 4};
  choice->idxNum = all_rows;
  choice->estimatedCost = 1e6;
  for (const int column : indexed) {
    for (int at = 0; at < choice->nConstraint; ++at) {
      const auto& constraint = choice->aConstraint[at];
      if (constraint.usable == 0 || constraint.op != SQLITE_INDEX_CONSTRAINT_EQ ||
          constraint.iColumn != column)
        continue;
      choice->idxNum = column;
      choice->aConstraintUsage[at].argvIndex = 1;
      choice->estimatedRows = column == 0 ? 1 : 5;
      choice->estimatedCost = static_cast<double>(choice->estimatedRows);
      return SQLITE_OK;
    }
  }
  return SQLITE_OK;
}

int with_cursor(sqlite3_vtab_cursor* given, const auto& work) {
  auto& cursor = *static_cast<MappedCursor*>(given);
  try {
    work(cursor);
    return SQLITE_OK;
  } catch (...) {
    cursor.table().backend->callback_failure = std::current_exception();
    return SQLITE_ERROR;
  }
}

constexpr sqlite3_module mapped_module{
    .xConnect =
        [](sqlite3* handle, void* own, int, const char* const*, sqlite3_vtab** table, char**) {
          *table = static_cast<MappedTable*>(own);
          return sqlite3_declare_vtab(
              handle, fmt::format("CREATE TABLE t({})",
                                  column_names(*static_cast<MappedTable*>(own)->table))
                          .c_str());
        },
    .xBestIndex = choose_index,
    .xDisconnect = [](sqlite3_vtab*) { return SQLITE_OK; },
    .xOpen =
        [](sqlite3_vtab*, sqlite3_vtab_cursor** cursor) {
          *cursor = new (std::nothrow) MappedCursor();
          return *cursor != nullptr ? SQLITE_OK : SQLITE_NOMEM;
        },
    .xClose =
        [](sqlite3_vtab_cursor* cursor) {
          delete static_cast<MappedCursor*>(cursor);
          return SQLITE_OK;
        },
    .xFilter =
        [](sqlite3_vtab_cursor* given, int column, const char*, int count, sqlite3_value** wanted) {
          return with_cursor(given, [&](MappedCursor& cursor) {
            cursor.start(column, count > 0 ? *wanted : nullptr);
          });
        },
    .xNext =
        [](sqlite3_vtab_cursor* given) {
          return with_cursor(given, [](MappedCursor& cursor) { ++cursor.at; });
        },
    .xEof =
        [](sqlite3_vtab_cursor* given) {
          return static_cast<MappedCursor*>(given)->at >= static_cast<MappedCursor*>(given)->end
                     ? 1
                     : 0;
        },
    .xColumn =
        [](sqlite3_vtab_cursor* given, sqlite3_context* context, int column) {
          return with_cursor(given, [&](MappedCursor& cursor) {
            set_result(context, cursor.table().value(cursor.row(), column));
          });
        },
    .xRowid =
        [](sqlite3_vtab_cursor* given, sqlite3_int64* id) {
          return with_cursor(
              given, [&](MappedCursor& cursor) { *id = static_cast<sqlite3_int64>(cursor.row()); });
        }};

// A base, so that the tables outlive the connection and its statements.
struct MappedTables {
  Schema schema;
  std::deque<MappedTable> tables;
  db::Connection connection{":memory:", true};
};

class MappedGraph final : private MappedTables, public SqliteBackend {
 public:
  MappedGraph(const Schema& own, const Mapping& mapping) : MappedTables{own} {
    use(connection);
    for (const Kind kind : {Kind::node, Kind::edge}) {
      for (const EntityType& type : schema.types(kind))
        add_table(type, [mapping, &type] { return mapping(type.name); });
    }
  }

  void in_transaction(bool /*writes*/, const std::function<void()>& work) override { work(); }
  void gather_statistics(const std::vector<std::string>& /*tables*/) override {}

 private:
  void add_table(const EntityType& type, std::function<MappedRows()> fetch) {
    const auto first_id = [](std::size_t table) {
      return (static_cast<std::int64_t>(table) << table_shift) + 1;
    };
    MappedTable& table = tables.emplace_back(MappedTable{
        {}, this, &schema.tables[type.table], std::move(fetch), {first_id(type.table)}});
    for (const auto& [from, to] : type.endpoints)
      table.first_ids = {first_id(type.table), first_id(schema.tables_of(Kind::node, from).front()),
                         first_id(schema.tables_of(Kind::node, to).front())};
    connection.check(sqlite3_create_module(connection.handle(), table.table->name.c_str(),
                                           &mapped_module, &table));
  }
};

}  // namespace

std::unique_ptr<Backend> open_mapped(const Schema& schema, const Mapping& mapping) {
  return std::make_unique<MappedGraph>(schema, mapping);
}

}  // namespace annals::graph
