#include "base/os/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/scope_exit.hpp"

namespace annals {
namespace {

std::vector<char*> as_c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::int64_t microseconds(const timeval& time) { return time.tv_sec * 1'000'000 + time.tv_usec; }

}  // namespace

Process::Process(const Command& command, int output_descriptor) {
  constexpr int overwrite = O_WRONLY | O_CREAT | O_TRUNC;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (command.input_path.empty()) {
    posix_spawn_file_actions_adddup2(&actions, output_descriptor, 0);
  } else if (!command.is_in_foreground) {
    posix_spawn_file_actions_addopen(&actions, 0, command.input_path.c_str(), O_RDONLY, 0);
  }
  if (output_descriptor >= 0) {
    posix_spawn_file_actions_adddup2(&actions, output_descriptor, 1);
  } else {
    posix_spawn_file_actions_addopen(&actions, 1, command.output_path.c_str(), overwrite, 0600);
  }
  if (command.error_path.empty()) {
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
  } else if (!command.is_in_foreground) {
    posix_spawn_file_actions_addopen(&actions, 2, command.error_path.c_str(), overwrite, 0600);
  }
  if (!command.folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (!command.is_in_foreground) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  const int failure = posix_spawnp(&id_, command.words.front().c_str(), &actions, &attributes,
                                   as_c_strings(command.words).data(),
                                   as_c_strings(command.environment.entries()).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = failure;
  if (failure != 0) throw system_error("run", command.words.front());
}

void Process::signal(int number) const { kill(id_, number); }

void Process::signal_all(int number) const { kill(-id_, number); }

bool Process::has_ended() const {
  siginfo_t state{};
  // WNOWAIT leaves the child for wait(), so its id cannot be reused meanwhile.
  return waitid(P_PID, static_cast<id_t>(id_), &state, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         state.si_pid != 0;
}

Exit Process::wait() const {
  int status = 0;
  rusage usage{};
  while (wait4(id_, &status, 0, &usage) < 0) {
    if (errno != EINTR) throw system_error("wait for process", std::to_string(id_));
  }
#ifdef __APPLE__
  constexpr std::int64_t memory_unit = 1;
#else
  constexpr std::int64_t memory_unit = 1024;
#endif
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .cpu_us = microseconds(usage.ru_utime) + microseconds(usage.ru_stime),
          .peak_memory_bytes = usage.ru_maxrss * memory_unit};
}

Captured capture(const Command& command, const Stop& stop, std::size_t keep_bytes,
                 int echo_descriptor) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw system_error("run", command.words.front());
  const ScopeExit closer([&ends] { std::ranges::for_each(ends, close); });
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  const Process process(command, ends[1]);

  Captured captured;
  std::string buffer(std::size_t{64} << 10, '\0');
  const auto read_some = [&](int wait_ms) {
    pollfd readable{.fd = ends[0], .events = POLLIN};
    const ssize_t size =
        poll(&readable, 1, wait_ms) > 0 ? read(ends[0], buffer.data(), buffer.size()) : 0;
    if (size <= 0) return false;
    captured.output.append(buffer, 0, static_cast<std::size_t>(size));
    if (echo_descriptor >= 0)
      std::ignore = write(echo_descriptor, buffer.data(), static_cast<std::size_t>(size));
    // Trimming only at twice the size keeps the copying linear.
    if (captured.output.size() > 2 * keep_bytes) captured.output.erase(0, keep_bytes);
    return true;
  };
  while (!process.has_ended() && !captured.was_stopped) {
    read_some(2);
    captured.was_stopped = stop.requested();
  }
  process.signal_all(SIGKILL);
  // One in the foreground has no group of its own.
  if (command.is_in_foreground) process.signal(SIGKILL);
  captured.status = process.wait().status;
  // Drain the pipe, but not for ever: a daemon that it started could keep writing.
  for (int left = 64; left > 0 && read_some(0);) --left;
  return captured;
}

void exec(const std::string& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program);
  execv(program.c_str(), as_c_strings(arguments).data());
  throw system_error("run", program);
}

namespace {

std::string find_this_program() {
#ifdef __APPLE__
  std::array<char, 4096> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  std::string program = real_path(path.data());
#else
  std::string program = real_path("/proc/self/exe");
#endif
  // In the portable archive, a helper's process is that of the loader beside it.
  constexpr std::string_view helpers = "/libexec/annals";
  const std::string_view folder = parent_folder(program);
  if (!folder.ends_with(helpers)) return program;
  return std::string(folder.substr(0, folder.size() - helpers.size())) + "/bin/annals";
}

}  // namespace

std::string path_of_this_program() {
  static const std::string path = find_this_program();
  return path;
}

std::string path_of_helper(std::string_view name) {
  const std::string program = path_of_this_program();
  return std::string(parent_folder(parent_folder(program))).append("/libexec/annals/").append(name);
}

}  // namespace annals
