#include "postgres/server.hpp"

#include <fmt/core.h>

#include <deque>
#include <map>

#include "base/text.hpp"
#include "base/time.hpp"
#include "postgres/connection.hpp"

namespace annals::postgres {
namespace {

constexpr std::int64_t longest_silence_ms = 5 * minute_ms;
constexpr std::size_t copy_piece_bytes = std::size_t{1} << 20;
constexpr int binary_format = 1;

// None of our statements has a question mark in a literal.
std::string with_numbered_parameters(std::string_view sql) {
  std::string numbered;
  int count = 0;
  for (std::size_t at = 0; at < sql.size(); ++at) {
    numbered += sql[at] == '?' ? '$' : sql[at];
    if (sql[at] == '?' && (at + 1 == sql.size() || !is_digit(sql[at + 1])))
      numbered += std::to_string(++count);
  }
  return numbered;
}

class BinaryAnswer final : public db::Answer {
 public:
  explicit BinaryAnswer(Result result) : result_(std::move(result)) {}

  [[nodiscard]] int rows() const override { return PQntuples(result_.get()); }
  [[nodiscard]] std::int64_t rows_changed() const override {
    return parse_integer(PQcmdTuples(result_.get())).value_or(0);
  }

  [[nodiscard]] std::int64_t integer(int row, int column) const override {
    const std::string_view digits = raw(row, column);
    std::uint64_t value = !digits.empty() && !is_ascii(digits.front()) ? UINT64_MAX : 0;
    for (const char digit : digits) value = value << 8 | static_cast<unsigned char>(digit);
    return static_cast<std::int64_t>(value);
  }

  [[nodiscard]] std::string_view bytes(int row, int column) override {
    const bool is_text =
        PQftype(result_.get(), column) == static_cast<Oid>(db::Argument::Type::text);
    const std::string_view stored = raw(row, column);
    if (!is_text || !contains(stored, "\x01")) return stored;
    return restored_.emplace_back(db::restored_text(stored));
  }

 private:
  [[nodiscard]] std::string_view raw(int row, int column) const {
    return {PQgetvalue(result_.get(), row, column),
            static_cast<std::size_t>(PQgetlength(result_.get(), row, column))};
  }

  Result result_;
  std::deque<std::string> restored_;
};

class StoreServer final : public db::Server {
 public:
  explicit StoreServer(const db::Address& address) : connection_(address), stop_(address.stop) {}

  // Preparing costs a trip, so only a statement that comes again is prepared.
  std::unique_ptr<db::Answer> run(std::string_view sql,
                                  const std::vector<db::Argument>& arguments) override {
    std::vector<Oid> types;
    std::vector<const char*> values;
    std::vector<int> sizes;
    for (const auto& [type, bytes] : arguments) {
      types.push_back(static_cast<Oid>(type));
      values.push_back(bytes.data());
      sizes.push_back(static_cast<int>(bytes.size()));
    }
    const std::vector<int> formats(arguments.size(), binary_format);
    const auto count = static_cast<int>(arguments.size());
    const auto [known, is_new] = names_.try_emplace(with_numbered_parameters(sql));
    const char* const text = known->first.c_str();
    if (is_new) {
      return std::make_unique<BinaryAnswer>(
          finish(PQsendQueryParams(handle(), text, count, types.data(), values.data(), sizes.data(),
                                   formats.data(), binary_format)));
    }
    if (known->second.empty()) {
      const std::string name = fmt::format("s{}", ++prepared_);
      finish(PQsendPrepare(handle(), name.c_str(), text, count, types.data()));
      known->second = name;
    }
    return std::make_unique<BinaryAnswer>(
        finish(PQsendQueryPrepared(handle(), known->second.c_str(), count, values.data(),
                                   sizes.data(), formats.data(), binary_format)));
  }

  void run_script(const std::string& sql) override try {
    finish(PQsendQuery(handle(), sql.c_str()));
  } catch (const Error& error) {
    if (sql != "COMMIT" || PQstatus(handle()) == CONNECTION_OK) throw;
    throw Error(error.code(), error.what(),
                "the change was stored whole or not at all; look before you repeat it");
  }

  void copy(std::string_view table, std::string_view data) override {
    run_script(fmt::format("COPY {} FROM STDIN (FORMAT binary)", table));
    for (std::size_t at = 0; at < data.size(); at += copy_piece_bytes) {
      const std::string_view piece = data.substr(at, copy_piece_bytes);
      connection_.require(PQputCopyData(handle(), piece.data(), static_cast<int>(piece.size())));
    }
    finish(PQputCopyEnd(handle(), nullptr));
  }

  [[nodiscard]] std::string name() const override { return connection_.name(); }

 private:
  [[nodiscard]] PGconn* handle() const { return connection_.handle(); }

  Result finish(int was_sent) {
    Result result = connection_.finish(was_sent, [this](std::int64_t ms) {
      if (ms >= (stop_.requested() ? silence_after_stop_ms : longest_silence_ms))
        connection_.give_up();
    });
    if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) throw refusal_in(result, name());
    return result;
  }

  Connection connection_;
  Stop stop_;
  std::map<std::string, std::string> names_;  // By statement; empty until it is prepared.
  int prepared_ = 0;
};

}  // namespace

std::unique_ptr<db::Server> connect(const db::Address& address) {
  return std::make_unique<StoreServer>(address);
}

}  // namespace annals::postgres
