#include "db/rows.hpp"

#include <utility>

#include "db/connection.hpp"
#include "db/server.hpp"

namespace annals::db {

struct Rows::Remote {
  Server* server;
  std::string sql;
  std::vector<Argument> arguments;
  std::unique_ptr<Answer> answer;
  int row = -1;
};

Rows::Rows(Server& server, std::string_view sql)
    : remote_(std::make_unique<Remote>(Remote{&server, std::string(sql)})) {}

Rows::Rows(Connection& connection, std::string_view sql)
    : connection_(&connection),
      home_(&connection.idle_statement(sql)),
      statement_(*home_ != nullptr ? std::exchange(*home_, nullptr) : connection.prepare(sql)) {}

Rows::Rows(Rows&& other) noexcept
    : remote_(std::move(other.remote_)),
      connection_(other.connection_),
      home_(other.home_),
      statement_(std::exchange(other.statement_, nullptr)),
      bound_(other.bound_) {}

Rows::~Rows() {
  if (statement_ == nullptr) return;
  sqlite3_reset(statement_);
  connection_->steps += sqlite3_stmt_status(statement_, SQLITE_STMTSTATUS_VM_STEP, 1);
  // Return the statement to its cache slot. If a nested use of the same SQL left one there, that is
  // freed.
  sqlite3_finalize(std::exchange(*home_, statement_));
}

void Rows::bind_integer(std::int64_t value) {
  if (remote_) {
    remote_->arguments.push_back(Argument::integer(value));
    return;
  }
  connection_->check(sqlite3_bind_int64(statement_, ++bound_, value));
}

// An empty view may have no address, which SQLite would take for NULL.
void Rows::bind(std::string_view text) {
  if (remote_) {
    remote_->arguments.push_back(Argument::text(text));
    return;
  }
  connection_->check(sqlite3_bind_text64(statement_, ++bound_, text.empty() ? "" : text.data(),
                                         text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Rows::bind(Blob blob) {
  if (remote_) {
    remote_->arguments.push_back(Argument::blob(blob.bytes));
    return;
  }
  connection_->check(sqlite3_bind_blob64(statement_, ++bound_,
                                         blob.bytes.empty() ? "" : blob.bytes.data(),
                                         blob.bytes.size(), SQLITE_STATIC));
}

void Rows::bind(const std::vector<std::int64_t>& numbers) {
  remote_->arguments.push_back(Argument::integers(numbers));
}

bool Rows::next() {
  if (remote_) {
    if (!remote_->answer) remote_->answer = remote_->server->run(remote_->sql, remote_->arguments);
    return ++remote_->row < remote_->answer->rows();
  }
  const int result = sqlite3_step(statement_);
  if (result != SQLITE_ROW && result != SQLITE_DONE) throw connection_->error(result);
  return result == SQLITE_ROW;
}

std::int64_t Rows::run() {
  while (next()) {
  }
  return remote_ ? remote_->answer->rows_changed() : sqlite3_changes64(connection_->handle());
}

std::int64_t Rows::integer(int column) const {
  return remote_ ? remote_->answer->integer(remote_->row, column)
                 : sqlite3_column_int64(statement_, column);
}

std::string_view Rows::bytes(int column) const {
  if (remote_) return remote_->answer->bytes(remote_->row, column);
  const auto* const data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

}  // namespace annals::db
