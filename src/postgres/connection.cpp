#include "postgres/connection.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <array>

#include "base/text.hpp"

namespace annals::postgres {
namespace {

constexpr int silence_check_ms = 20;
constexpr std::size_t max_message_characters = 400;

// A password with a bare @ or / in it ends up in the host, the port or the database's name, which
// libpq's messages quote, as they do a URL that it cannot parse.
void require_well_formed(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  bool is_sound = options != nullptr;
  for (const PQconninfoOption* one = options.get(); is_sound && one->keyword != nullptr; ++one) {
    const std::string_view name = one->keyword;
    const std::string_view value = one->val != nullptr ? one->val : "";
    if (name == "host" || name == "dbname")
      is_sound = !contains(value, "@") && !contains(value, "password=");
    if (name == "port") is_sound = value.find_first_not_of("0123456789,") == std::string_view::npos;
  }
  if (is_sound) return;
  throw Error(
      ErrorCode::usage, "the server's address is not a URL such as postgresql://user@host/database",
      "keep the password in ~/.pgpass or PGPASSWORD; in a URL, write @ as %40 and / as %2F");
}

}  // namespace

Connection::Connection(const db::Address& address) {
  require_well_formed(address.url);
  const std::string seconds = std::to_string(address.connect_seconds);
  // The URL overrides those before it.
  constexpr std::array<const char*, 7> names{"connect_timeout",
                                             "keepalives_idle",
                                             "tcp_user_timeout",
                                             "fallback_application_name",
                                             "dbname",
                                             "client_encoding",
                                             nullptr};
  const std::array<const char*, 7> values{seconds.c_str(),     "20",   "120000", "annals",
                                          address.url.c_str(), "UTF8", nullptr};
  handle_.reset(PQconnectdbParams(names.data(), values.data(), 1));
  if (PQstatus(handle()) != CONNECTION_OK) {
    throw Error(ErrorCode::io, one_line(PQerrorMessage(handle()), max_message_characters),
                "check the address and ~/.pgpass; --db local uses this machine's store");
  }
  PQsetNoticeProcessor(handle(), [](void* /*context*/, const char* /*notice*/) {}, nullptr);
  name_ = fmt::format("{}:{}/{}", PQhost(handle()), PQport(handle()), PQdb(handle()));
}

void Connection::require(int was_sent) const {
  if (was_sent == 1) return;
  throw Error(
      ErrorCode::io,
      fmt::format("lost the connection to {}: {}", name_,
                  one_line(split(PQerrorMessage(handle()), '\n').front(), max_message_characters)),
      "try again when the server is back");
}

Result Connection::finish(int was_sent, const std::function<void(std::int64_t)>& on_silence) const {
  require(was_sent);
  const std::int64_t started = steady_ms();
  Result last(nullptr, PQclear);
  while (PQresultStatus(last.get()) != PGRES_COPY_IN) {
    for (; PQisBusy(handle()) != 0; require(PQconsumeInput(handle()))) {
      pollfd readable{.fd = PQsocket(handle()), .events = POLLIN};
      if (poll(&readable, 1, silence_check_ms) <= 0) on_silence(steady_ms() - started);
    }
    PGresult* const next = PQgetResult(handle());
    if (next == nullptr) break;
    last.reset(next);
  }
  require(PQstatus(handle()) == CONNECTION_OK ? 1 : 0);
  return last;
}

void Connection::cancel() const {
  const std::unique_ptr<PGcancel, decltype(&PQfreeCancel)> request(PQgetCancel(handle()),
                                                                   PQfreeCancel);
  std::array<char, 256> reason{};
  PQcancel(request.get(), reason.data(), reason.size());
}

void Connection::give_up() {
  handle_.reset();
  throw Error(ErrorCode::busy, fmt::format("{} did not answer in time", name_),
              "try again, or with a longer --timeout");
}

std::string field_of(const Result& result, int field) {
  const char* text = PQresultErrorField(result.get(), field);
  return text != nullptr ? one_line(text, max_message_characters) : "";
}

Error refusal_in(const Result& result, const std::string& server) {
  const std::string state = field_of(result, PG_DIAG_SQLSTATE);
  const std::string message =
      fmt::format("{}: {}", server, field_of(result, PG_DIAG_MESSAGE_PRIMARY));
  if (state == "42501")
    return {ErrorCode::refused, message, field_of(result, PG_DIAG_MESSAGE_HINT)};
  if (state == "25006")
    return {ErrorCode::read_only, message, "a replica only reads; give --db the primary's address"};
  if (state == "55P03" || state.starts_with("40")) return {ErrorCode::busy, message, "try again"};
  if (state.starts_with("54")) return {ErrorCode::bad_input, message};
  return {ErrorCode::io, message, field_of(result, PG_DIAG_MESSAGE_HINT)};
}

}  // namespace annals::postgres
