// A libpq connection that can be stopped, and whose messages hold no password.
#pragma once

#include <libpq-fe.h>

#include <functional>
#include <memory>
#include <string>

#include "base/error.hpp"
#include "db/server.hpp"

namespace annals::postgres {

using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

// Work that was stopped still needs a few statements to give what it has found.
inline constexpr std::int64_t silence_after_stop_ms = 1500;

class Connection {
 public:
  explicit Connection(const db::Address& address);

  [[nodiscard]] PGconn* handle() const { return handle_.get(); }
  [[nodiscard]] const std::string& name() const { return name_; }

  // Both take what a function of libpq that sends returned.
  void require(int was_sent) const;
  // The last result, which may be a refusal. `on_silence` gets the time waited, every few
  // milliseconds.
  [[nodiscard]] Result finish(int was_sent,
                              const std::function<void(std::int64_t ms)>& on_silence) const;

  // Asks the server to end the running statement.
  void cancel() const;
  // Throws `busy`, and whatever follows fails at once.
  [[noreturn]] void give_up();

 private:
  std::unique_ptr<PGconn, decltype(&PQfinish)> handle_{nullptr, PQfinish};
  std::string name_;
};

// Empty if the result has none.
[[nodiscard]] std::string field_of(const Result& result, int field);
[[nodiscard]] Error refusal_in(const Result& result, const std::string& server);

}  // namespace annals::postgres
