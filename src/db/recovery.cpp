#include "db/recovery.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "base/os/lock.hpp"
#include "base/text.hpp"
#include "db/connection.hpp"
#include "db/copy.hpp"
#include "db/format_version.hpp"
#include "db/page_file.hpp"

namespace annals::db {
namespace {

struct Column {
  std::string name;
  std::string type;
};

struct Table {
  std::string name;
  bool has_rowid = true;
  std::vector<Column> columns;  // In the order of a record's fields.

  // Whether the record has this table's shape. It tells which table an orphan is from, and a row
  // from noise.
  [[nodiscard]] bool fits(const Record& record) const {
    if (record.rowid.has_value() != has_rowid || record.fields.size() > columns.size())
      return false;
    for (std::size_t at = 0; at < record.fields.size(); ++at) {
      const Field::Type type = record.fields[at].type;
      const std::string& declared = columns[at].type;
      if (type == Field::Type::null) continue;
      if ((declared == "INTEGER" && type != Field::Type::integer) ||
          (declared == "TEXT" && type != Field::Type::text) ||
          (declared == "BLOB" && type != Field::Type::blob))
        return false;
    }
    return true;
  }
};

std::vector<Table> tables_of(Connection& database) {
  std::vector<Table> tables;
  for (Rows rows(database,
                 "SELECT name, NOT wr FROM pragma_table_list WHERE schema = 'main' "
                 "AND type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY name");
       rows.next();)
    tables.push_back({rows.text(0), rows.integer(1) != 0});
  for (Table& table : tables) {
    // Without a rowid, the columns of the key are stored first.
    Rows rows(
        database,
        "SELECT name, type FROM pragma_table_info(?1) ORDER BY ?2 OR pk = 0, iif(?2, 0, pk), cid");
    rows.bind(table.name);
    rows.bind(table.has_rowid);
    while (rows.next()) table.columns.push_back({rows.text(0), rows.text(1)});
  }
  return tables;
}

void run_with(Connection& database, const std::string& sql, const std::vector<Field>& fields,
              std::optional<std::int64_t> rowid) {
  sqlite3_stmt*& statement = database.idle_statement(sql);
  if (statement == nullptr) statement = database.prepare(sql);
  int place = 0;
  for (const Field& field : fields) {
    const std::string& bytes = field.bytes;
    ++place;
    if (field.type == Field::Type::null) sqlite3_bind_null(statement, place);
    if (field.type == Field::Type::integer) sqlite3_bind_int64(statement, place, field.number);
    if (field.type == Field::Type::real)
      sqlite3_bind_double(statement, place, std::bit_cast<double>(field.number));
    if (field.type == Field::Type::text)
      sqlite3_bind_text64(statement, place, bytes.data(), bytes.size(), SQLITE_STATIC, SQLITE_UTF8);
    if (field.type == Field::Type::blob)
      sqlite3_bind_blob64(statement, place, bytes.data(), bytes.size(), SQLITE_STATIC);
  }
  if (rowid) sqlite3_bind_int64(statement, ++place, *rowid);
  const int result = sqlite3_step(statement);
  sqlite3_reset(statement);
  if (result != SQLITE_DONE) throw database.error(result);
}

// A row from before a column was added is shorter, and gets the default. The rowid is named last,
// so that it wins over the null that is stored for an INTEGER PRIMARY KEY.
void insert(Connection& database, const Table& table, const Record& record) {
  std::vector<std::string> names;
  names.reserve(record.fields.size() + 1);
  for (std::size_t at = 0; at < record.fields.size(); ++at)
    names.push_back(fmt::format("\"{}\"", table.columns[at].name));
  if (record.rowid) names.emplace_back("rowid");
  if (names.empty()) return;
  run_with(database,
           fmt::format("INSERT OR IGNORE INTO \"{}\"({}) VALUES ({})", table.name, join(names, ","),
                       join(std::vector<std::string>(names.size(), "?"), ",")),
           record.fields, record.rowid);
}

class Recoverer {
 public:
  Recoverer(const std::string& from, const std::string& to, const Recovery& recovery)
      : pages_(from), copy_(to, true), recovery_(&recovery) {}

  Damage run() {
    copy_.run_script("PRAGMA journal_mode = OFF; BEGIN");
    create_schema();
    std::vector<Table> damaged;
    for (const Table& table : tables_of(copy_)) {
      if (!copy_table(table)) damaged.push_back(table);
    }
    if (!damaged.empty()) adopt_orphans(damaged);
    copy_.run_script("COMMIT; PRAGMA journal_mode = WAL");

    Damage damage{.has_lost_change = pages_.has_lost_frames()};
    for (const Table& table : damaged) damage.tables.push_back(table.name);
    return damage;
  }

 private:
  // A row of the schema: type, name, table, root page, SQL.
  void read_schema_row(const Record& row) {
    if (row.fields.size() != 5 || row.fields[3].type != Field::Type::integer) return;
    const std::string& type = row.fields[0].bytes;
    const std::string& name = row.fields[1].bytes;
    if (type != "table" && type != "index") return;
    const bool is_new =
        roots_.emplace(name, static_cast<std::uint32_t>(row.fields[3].number)).second;
    if (is_new && !name.starts_with("sqlite")) definitions_[name] = row.fields[4].bytes;
  }

  void create_schema() {
    const Schema& schema = recovery_->schema;
    const RecordVisitor read_row = [this](const Record& row) { read_schema_row(row); };
    const bool is_whole = pages_.visit_tree(1, read_row) != Condition::broken;
    if (!is_whole && schema.has_more_tables)
      throw Error(ErrorCode::damaged, "its list of tables is lost");
    // The first page holds only the root of that list.
    if (!is_whole) pages_.preview_orphans(read_row);

    const FormatMatch match = match_format(schema, definitions_);
    for (const char* migration : schema.migrations.first(static_cast<std::size_t>(match.version)))
      copy_.run_script(migration);
    create_other_tables();
    copy_.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                 application_id, match.version));
  }

  void create_other_tables() {
    const Schema& schema = recovery_->schema;
    const Definitions made = definitions_in(copy_);
    const std::int64_t stated = pages_.stated_version();
    if (!schema.has_more_tables) {
      if (stated <= std::ssize(schema.migrations) || stated > max_format_version ||
          std::ranges::includes(made, definitions_))
        return;
      throw Error(ErrorCode::newer_format,
                  fmt::format("the store has format version {}, from a newer release", stated),
                  "upgrade Annals; the store was not changed");
    }
    // Tables first, then their indexes.
    for (const bool of_tables : {true, false}) {
      for (const auto& [name, sql] : definitions_) {
        if (made.contains(name) || sql.starts_with("CREATE TABLE") != of_tables) continue;
        if (sqlite3_exec(copy_.handle(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
          throw Error(ErrorCode::damaged, "its list of tables is damaged");
      }
    }
  }

  bool copy_table(const Table& table) {
    bool all_fit = true;
    const Condition condition = pages_.visit_tree(roots_[table.name], [&](const Record& record) {
      all_fit = all_fit && table.fits(record);
      if (table.fits(record)) insert(copy_, table, record);
    });
    return condition == Condition::sound && all_fit;
  }

  // Gives rows from unreachable pages to each damaged table whose shape they have.
  void adopt_orphans(const std::vector<Table>& damaged) {
    // The indexes' pages are taken first, or they would pass for orphans.
    std::map<std::string, std::vector<Record>> entries_by_index;
    bool are_indexes_whole = true;
    for (Rows rows(copy_, "SELECT name, tbl_name FROM sqlite_schema WHERE type = 'index'");
         rows.next();) {
      const bool is_wanted = rows.bytes(1) == recovery_->indexed_table;
      const Condition condition = pages_.visit_tree(roots_[rows.text(0)], [&](const Record& entry) {
        if (is_wanted) entries_by_index[rows.text(0)].push_back(entry);
      });
      are_indexes_whole = are_indexes_whole && condition != Condition::broken;
    }
    pages_.visit_orphans([&](const Record& record) {
      for (const Table& table : damaged) {
        const bool has_its_shape =
            record.fields.size() == table.columns.size() && table.fits(record);
        // Without a rowid it could be an index's entry, unless all the indexes' pages are accounted
        // for.
        if (has_its_shape && (table.has_rowid || are_indexes_whole)) insert(copy_, table, record);
      }
    });
    for (const auto& [index, entries] : entries_by_index) fill_from_index(index, entries);
  }

  // An index's entry holds its columns, and then the rowid.
  void fill_from_index(const std::string& index, const std::vector<Record>& entries) {
    std::vector<std::string> assignments;
    Rows columns(copy_, "SELECT name FROM pragma_index_info(?) ORDER BY seqno");
    for (columns.bind(index); columns.next();)
      assignments.push_back(fmt::format("{0} = coalesce({0}, ?)", columns.bytes(0)));
    const std::string_view table = recovery_->indexed_table;
    for (const Record& entry : entries) {
      if (entry.fields.size() != assignments.size() + 1) continue;
      run_with(copy_, fmt::format("INSERT OR IGNORE INTO {}(rowid) VALUES (?)", table), {},
               entry.fields.back().number);
      run_with(
          copy_,
          fmt::format("UPDATE OR IGNORE {} SET {} WHERE rowid = ?", table, join(assignments, ",")),
          entry.fields, std::nullopt);
    }
  }

  PageFile pages_;
  Connection copy_;
  const Recovery* recovery_;
  std::map<std::string, std::uint32_t> roots_;  // By the name of a table or an index.
  Definitions definitions_;
};

bool has_sound_header(const std::string& path, const Schema& schema) {
  Connection connection(path, can_write(path));
  const FormatMatch match = match_format(schema, definitions_in(connection));
  Rows header(connection, "SELECT * FROM pragma_application_id, pragma_user_version");
  return header.next() && header.integer(0) == application_id && header.integer(1) == match.version;
}

}  // namespace

bool Damage::touches(std::string_view table) const {
  return std::ranges::find(tables, table) != tables.end();
}

std::string Damage::describe() const {
  std::vector<std::string> parts;
  if (!tables.empty()) parts.push_back("perhaps rows of " + join(tables, ", "));
  if (has_lost_change) parts.emplace_back("perhaps a part of a recent change");
  return join(parts, "; ");
}

Damage recover_database(const std::string& from, const std::string& to, const Recovery& recovery) {
  std::optional<File> lock;
  if (can_write(from)) {
    lock = take_lock(from + ".lock", Stop().within(usual_patience_ms));
    if (!lock) throw Error(ErrorCode::busy, fmt::format("another process keeps {} locked", from));
  }
  File file = File::open_to_write(to);
  Damage damage = Recoverer(from, to, recovery).run();
  file.sync();
  return damage;
}

Damage copy_or_recover_database(const std::string& from, const std::string& to,
                                const Schema& schema) {
  if (!find_damage_in(from).empty() || !has_sound_header(from, schema))
    return recover_database(from, to, {.schema = schema});
  copy_database(from, to);
  return {};
}

}  // namespace annals::db
