// Another program's SQLite database, which is only ever read.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/os/files.hpp"
#include "db/rows.hpp"

namespace annals::db {

class ForeignDatabase {
 public:
  // `path` may be a link.
  explicit ForeignDatabase(const std::string& path);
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

  // A database that its program has closed is read without locks, since taking them would make
  // files in that program's folder. If the program has written to it meanwhile, what was read may
  // be torn: drop it, and open the database again.
  [[nodiscard]] bool was_disturbed() const;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;                // With links resolved, as the WAL lies beside their target.
  std::optional<FileStamp> stamp_;  // From before it was opened.
  std::unique_ptr<Connection> connection_;
};

}  // namespace annals::db
