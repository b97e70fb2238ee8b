// A connection to PostgreSQL, as far as the stores need one. Only the program that links libpq
// can make it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/stop.hpp"

namespace annals::db {

// In the server's binary form.
struct Argument {
  // PostgreSQL's numbers for them.
  enum class Type : std::uint16_t { blob = 17, integer = 20, text = 25, integers = 1016 };

  [[nodiscard]] static Argument integer(std::int64_t value);
  [[nodiscard]] static Argument integers(std::span<const std::int64_t> values);
  // The server's text cannot hold NUL or invalid UTF-8, so each such byte, and 0x01 itself, is
  // written as 0x01 and two hexadecimal digits.
  [[nodiscard]] static Argument text(std::string_view value);
  [[nodiscard]] static Argument blob(std::string_view value);

  Type type = Type::text;
  std::string bytes;
};

// Undoes that escaping.
[[nodiscard]] std::string restored_text(std::string_view stored);
void append_big_endian(std::string& bytes, std::int64_t value, int width);

class Answer {
 public:
  Answer() = default;
  Answer(const Answer&) = delete;
  Answer& operator=(const Answer&) = delete;
  virtual ~Answer() = default;

  [[nodiscard]] virtual int rows() const = 0;
  [[nodiscard]] virtual std::int64_t rows_changed() const = 0;
  // NULL is zero, or empty.
  [[nodiscard]] virtual std::int64_t integer(int row, int column) const = 0;
  [[nodiscard]] virtual std::string_view bytes(int row, int column) = 0;
};

// Used by one thread at a time. No message holds a password.
class Server {
 public:
  Server() = default;
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  virtual ~Server() = default;

  // Parameters are written as for SQLite: ? or ?N.
  [[nodiscard]] virtual std::unique_ptr<Answer> run(std::string_view sql,
                                                    const std::vector<Argument>& arguments) = 0;
  virtual void run_script(const std::string& sql) = 0;
  // `data` is a whole file in COPY's binary format.
  virtual void copy(std::string_view table, std::string_view data) = 0;
  // HOST:PORT/DATABASE
  [[nodiscard]] virtual std::string name() const = 0;
};

struct Address {
  std::string url;  // Anything that libpq takes.
  Stop stop;        // Soon after it, a server that does not answer is given up.
  int connect_seconds = 5;
};

}  // namespace annals::db
