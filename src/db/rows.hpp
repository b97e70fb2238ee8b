// The result of one statement, a row at a time. Bind all parameters first: the statement runs at
// the first next() or run(). It must not outlive its connection.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct sqlite3_stmt;

namespace annals::db {

class Connection;
class Server;

struct Blob {
  std::string_view bytes;
};

class Rows {
 public:
  Rows(Connection& connection, std::string_view sql);
  Rows(Server& server, std::string_view sql);
  Rows(Rows&& other) noexcept;
  Rows& operator=(Rows&&) = delete;
  ~Rows();

  // Each call binds the next parameter. Hashes are stored as signed numbers.
  template <std::integral Number>
  void bind(Number value) {
    bind_integer(static_cast<std::int64_t>(value));
  }
  template <class Enumeration>
    requires std::is_enum_v<Enumeration>
  void bind(Enumeration value) {
    bind_integer(static_cast<std::int64_t>(value));
  }
  void bind(std::string_view text);
  void bind(Blob blob);
  void bind(const std::vector<std::int64_t>& numbers);  // Only on a server.

  [[nodiscard]] bool next();
  // Runs to the end, and returns the number of rows changed.
  std::int64_t run();

  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] std::uint64_t hash(int column) const {
    return static_cast<std::uint64_t>(integer(column));
  }
  // Text or a blob; valid until the next row.
  [[nodiscard]] std::string_view bytes(int column) const;
  [[nodiscard]] std::string text(int column) const { return std::string(bytes(column)); }

  // Fills numbers, enumerations and strings from the columns, in order.
  template <class... Fields>
  void read(Fields&... fields) const {
    int column = 0;
    (read_column(column++, fields), ...);
  }

 private:
  void read_column(int column, std::string& field) const { field = bytes(column); }
  template <class Number>
  void read_column(int column, Number& field) const {
    field = static_cast<Number>(integer(column));
  }
  void bind_integer(std::int64_t value);

  struct Remote;

  std::unique_ptr<Remote> remote_;  // Set for a server, in place of the members below.
  Connection* connection_ = nullptr;
  sqlite3_stmt** home_ = nullptr;  // Where the statement waits between uses.
  sqlite3_stmt* statement_ = nullptr;
  int bound_ = 0;
};

}  // namespace annals::db
