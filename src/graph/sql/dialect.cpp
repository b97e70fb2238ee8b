// What the two databases spell differently, and what all statements on a table share.
#include <fmt/core.h>

#include "graph/sql/sql.hpp"

namespace annals::graph {

std::string sql_type(Dialect dialect, const Type& type) {
  const bool is_sqlite = dialect == Dialect::sqlite;
  if (type.is(Kind::text)) return is_sqlite ? "TEXT" : "text";
  if (type.is(Kind::real)) return is_sqlite ? "REAL" : "float8";
  if (is_sqlite) return "INTEGER";
  return type.is(Kind::boolean) ? "boolean" : "bigint";
}

std::string placeholder(Dialect dialect, std::size_t number, const Type& type) {
  if (dialect == Dialect::sqlite) return fmt::format("?{}", number);
  return fmt::format("(${}::{}{})", number, sql_type(dialect, type),
                     type.is(Kind::text) ? R"( COLLATE "C")" : "");
}

std::string validity(const Table& table, const std::string& row,
                     const std::function<std::string()>& time) {
  std::string sql;
  for (const auto& [place, comparison] :
       {std::pair(table.valid_from, "<="), {table.valid_until, ">"}}) {
    if (place)
      sql += fmt::format(" AND ({0}.p{1} IS NULL OR {0}.p{1} {2} {3})", row, *place, comparison,
                         time());
  }
  return sql;
}

}  // namespace annals::graph
