// Preloaded into the program, this fails calls on the files below FAIL_BELOW. FAIL_CALL is open,
// write or sync, and fails the FAIL_AT'th one; or full, which fails that write and all after it.
// It makes the folder FAIL_MARK when it has failed one.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <string>
#include <string_view>

namespace {

const char* setting(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  return value != nullptr ? value : "";
}

bool fails(std::string_view call, std::string_view path) {
  static std::atomic<long> calls = 0;
  const std::string_view chosen = setting("FAIL_CALL");
  const bool is_full = chosen == "full" && call == "write";
  if ((call != chosen && !is_full) || !path.starts_with(setting("FAIL_BELOW"))) return false;
  const long past = ++calls - std::strtol(setting("FAIL_AT"), nullptr, 10);
  if (past < 0 || (past > 0 && !is_full)) return false;
  mkdir(setting("FAIL_MARK"), 0700);
  errno = is_full ? ENOSPC : EIO;
  return true;
}

bool fails(std::string_view call, int descriptor) {
  std::array<char, 4096> path{};
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  return readlink(link.c_str(), path.data(), path.size() - 1) > 0 && fails(call, path.data());
}

template <class Result, class Target, class... Rest>
Result attempt(const char* name, std::string_view call, Target target, Rest... rest) {
  if (fails(call, target)) return -1;
  return reinterpret_cast<Result (*)(Target, Rest...)>(dlsym(RTLD_NEXT, name))(target, rest...);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {
int open(const char* path, int flags, ...) {
  va_list more;
  va_start(more, flags);
  const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(more, mode_t) : 0;
  va_end(more);
  return fails("open", path) ? -1 : openat(AT_FDCWD, path, flags, mode);
}
int open64(const char* path, int flags, ...) __attribute__((alias("open")));
ssize_t write(int file, const void* bytes, size_t size) {
  return attempt<ssize_t>("write", "write", file, bytes, size);
}
ssize_t pwrite(int file, const void* bytes, size_t size, off_t at) {
  return attempt<ssize_t>("pwrite", "write", file, bytes, size, at);
}
ssize_t pwrite64(int file, const void* bytes, size_t size, off64_t at) {
  return attempt<ssize_t>("pwrite64", "write", file, bytes, size, at);
}
int fsync(int file) { return attempt<int>("fsync", "sync", file); }
int fdatasync(int file) { return attempt<int>("fdatasync", "sync", file); }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
