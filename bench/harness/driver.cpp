#include "harness/driver.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "harness/peers.hpp"

namespace annals::bench {

Driver::Driver(const std::string& program, const std::string& folder)
    : error_path_(folder + "/stderr") {
  make_private_folder(folder);
  std::array<int, 2> in{};
  std::array<int, 2> out{};
  if (pipe(in.data()) != 0 || pipe(out.data()) != 0) throw system_error("run", program);
  for (const int end : {in[0], in[1], out[0], out[1]}) fcntl(end, F_SETFD, FD_CLOEXEC);
  // A driver that died is reported when its answer is missing.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  requests_.reset(fdopen(in[1], "w"));
  answers_.reset(fdopen(out[0], "r"));
  process_.emplace(Command{.words = {program, folder},
                           .environment = scratch_environment(folder),
                           .folder = folder,
                           .input_path = fmt::format("/dev/fd/{}", in[0]),
                           .error_path = error_path_},
                   out[1]);
  close(in[0]);
  close(out[1]);
}

Driver::~Driver() {
  if (!process_) return;
  process_->signal_all(SIGKILL);
  std::ignore = process_->wait();
}

json::Value Driver::ask(const std::string& request) {
  std::fputs((request + "\n").c_str(), requests_.get());
  std::fflush(requests_.get());
  std::string line;
  for (int c = std::fgetc(answers_.get()); c != EOF && c != '\n'; c = std::fgetc(answers_.get()))
    line += static_cast<char>(c);
  const json::Value answer = parser_.parse(line).root;
  if (answer["ms"].exists()) return answer;
  throw Error(ErrorCode::io, one_line(answer["error"].exists()
                                          ? std::string(answer["error"].text())
                                          : line + read_file(error_path_, std::int64_t{1} << 26),
                                      2000));
}

}  // namespace annals::bench
