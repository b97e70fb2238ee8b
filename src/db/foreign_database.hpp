// Another program's SQLite database, which is only ever read.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "db/rows.hpp"

namespace annals::db {

class ForeignDatabase {
 public:
  explicit ForeignDatabase(std::string path);
  ForeignDatabase(const ForeignDatabase&) = delete;
  ForeignDatabase& operator=(const ForeignDatabase&) = delete;
  ~ForeignDatabase();

  // Text is copied; a blob must outlive the rows.
  template <class... Arguments>
  [[nodiscard]] Rows query(std::string_view sql, const Arguments&... arguments) {
    Rows rows(*connection_, sql);
    (rows.bind(arguments), ...);
    return rows;
  }

  [[nodiscard]] bool has_table(std::string_view table);
  [[nodiscard]] bool has_column(std::string_view table, std::string_view column);

 private:
  std::unique_ptr<Connection> connection_;
};

}  // namespace annals::db
