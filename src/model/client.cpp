#include "model/client.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/json.hpp"
#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "base/scope_exit.hpp"
#include "model/catalogue.hpp"

namespace annals::model {
namespace {

ErrorCode code_named(std::string_view name) {
  for (const ErrorCode code : {ErrorCode::not_found, ErrorCode::damaged, ErrorCode::io}) {
    if (name == name_of(code)) return code;
  }
  return ErrorCode::internal;
}

Error malformed_answer() {
  return model_error(ErrorCode::internal, "annals-model gave an answer of the wrong shape");
}

std::vector<float> read_numbers(json::Value array, std::size_t count) {
  std::vector<float> numbers;
  numbers.reserve(count);
  for (const json::Value item : array.items()) {
    const std::optional<double> number = item.number();
    if (!number) throw malformed_answer();
    numbers.push_back(static_cast<float>(*number));
  }
  if (numbers.size() != count) throw malformed_answer();
  return numbers;
}

}  // namespace

// The running program. It is reached through a socket, as writing to a dead one's pipe would
// raise SIGPIPE.
class Client::Helper {
 public:
  Helper(const std::string& models_folder, std::size_t threads) {
    try {
      start(models_folder, threads);
    } catch (const Error& error) {
      failure_ = error.what();
    }
  }
  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;

  ~Helper() {
    try {
      if (process_) end();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it has been reaped already.
    }
    if (socket_ >= 0) close(socket_);
  }

  // The answer is valid until the next request.
  json::Value ask(const nlohmann::json& request) {
    if (!process_) throw model_error(ErrorCode::io, failure_);
    constexpr auto replace_bad_utf8 = nlohmann::json::error_handler_t::replace;
    std::string line;
    if (!send_all(request.dump(-1, ' ', false, replace_bad_utf8) + '\n') || !receive_line(line)) {
      failure_ = fmt::format("annals-model ended unexpectedly, with status {}", end());
      throw model_error(ErrorCode::io, failure_);
    }
    const json::Value answer = parser_.parse(line).root;
    if (const json::Value error = answer["error"]; error.exists())
      throw model_error(code_named(error["code"].text()), std::string(error["message"].text()));
    return answer;
  }

 private:
  void start(const std::string& models_folder, std::size_t threads) {
    const std::string program = path_of_helper("annals-model");
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw system_error("run", program);
    for (const int descriptor : ends) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    socket_ = ends[0];
    const int helpers_end = ends[1];
    const ScopeExit closer([helpers_end] { close(helpers_end); });
    process_.emplace(
        Command{.words = {program, models_folder, std::to_string(threads)}, .input_path = ""},
        helpers_end);
  }

  // Returns its exit status.
  int end() {
    const std::optional<Process> process = std::exchange(process_, std::nullopt);
    if (!process) return 0;
    process->signal(SIGKILL);
    return process->wait().status;
  }

  [[nodiscard]] bool send_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t sent = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno == EINTR) continue;
      if (sent < 0) return false;
      bytes.remove_prefix(static_cast<std::size_t>(sent));
    }
    return true;
  }

  // Nothing follows the line, as there is one request at a time.
  [[nodiscard]] bool receive_line(std::string& line) const {
    std::string buffer(std::size_t{64} << 10, '\0');
    while (!line.ends_with('\n')) {
      const ssize_t size = read(socket_, buffer.data(), buffer.size());
      if (size < 0 && errno == EINTR) continue;
      if (size <= 0) return false;
      line.append(buffer, 0, static_cast<std::size_t>(size));
    }
    return true;
  }

  int socket_ = -1;
  std::optional<Process> process_;
  std::string failure_;  // Why there is no process.
  json::Parser parser_;
};

Client::Client(const std::string& models_folder, std::size_t threads)
    : helper_(std::make_unique<Helper>(models_folder, threads)) {}

Client::~Client() = default;

std::vector<std::vector<float>> Client::embed(const std::vector<std::string>& texts,
                                              std::size_t max_tokens) {
  const json::Value answer = helper_->ask({{"embed", texts}, {"max_tokens", max_tokens}});
  std::vector<std::vector<float>> vectors;
  for (const json::Value vector : answer["vectors"].items())
    vectors.push_back(read_numbers(vector, dimensions));
  if (vectors.size() != texts.size()) throw malformed_answer();
  return vectors;
}

std::vector<float> Client::rerank(const std::string& query,
                                  const std::vector<std::string>& passages,
                                  std::size_t max_tokens) {
  const json::Value answer =
      helper_->ask({{"rerank", passages}, {"query", query}, {"max_tokens", max_tokens}});
  return read_numbers(answer["scores"], passages.size());
}

}  // namespace annals::model
