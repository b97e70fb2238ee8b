#include "base/os/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace annals {
namespace {

FileStamp stamp_from(const struct stat& status) {
#ifdef __APPLE__
  const timespec modified = status.st_mtimespec;
#else
  const timespec modified = status.st_mtim;
#endif
  return {status.st_size, modified.tv_sec * 1'000'000'000 + modified.tv_nsec, status.st_ino};
}

std::optional<FileStamp> stamp_at(int folder, const char* name) {
  struct stat status{};
  if (fstatat(folder, name, &status, 0) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return stamp_from(status);
}

File open_draft_for(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    throw Error(ErrorCode::io, fmt::format("cannot write {}: not a regular file", path));
  }
  if (access(std::string(parent_folder(path)).c_str(), W_OK) != 0) {
    throw system_error("write", path);
  }
  return File::open_to_write(fmt::format("{}.{}.tmp", path, random_hex(4)));
}

}  // namespace

File::File(int descriptor, std::string path) : descriptor_(descriptor), path_(std::move(path)) {}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(path_, other.path_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

File File::open_to_read(const std::string& path) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) throw system_error("read", path);
  File file(descriptor, path);
  struct stat status{};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
    throw Error(ErrorCode::io, fmt::format("cannot read {}: not a regular file", path));
  }
  return file;
}

File File::open_to_write(const std::string& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (descriptor < 0) throw system_error("write", path);
  return {descriptor, path};
}

std::size_t File::read_at(std::int64_t offset, std::span<char> buffer) const {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const ssize_t got = pread(descriptor_, buffer.data() + filled, buffer.size() - filled,
                              offset + static_cast<off_t>(filled));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) throw system_error("read", path_);
    if (got > 0) filled += static_cast<std::size_t>(got);
  }
  return filled;
}

std::string File::read_at(std::int64_t offset, std::size_t max_bytes) const {
  std::string bytes(max_bytes, '\0');
  bytes.resize(read_at(offset, std::span(bytes)));
  return bytes;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw system_error("write", path_);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void File::append(std::string_view bytes) {
  if (lseek(descriptor_, 0, SEEK_END) < 0) throw system_error("write", path_);
  write(bytes);
}

void File::replace(std::string_view bytes) {
  if (lseek(descriptor_, 0, SEEK_SET) < 0) throw system_error("write", path_);
  write(bytes);
  if (ftruncate(descriptor_, static_cast<off_t>(bytes.size())) != 0)
    throw system_error("write", path_);
}

void File::copy_mode_of(const std::string& path) const {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0) fchmod(descriptor_, status.st_mode & 0777);
}

void File::sync() {
  if (fsync(descriptor_) != 0) throw system_error("write", path_);
}

bool File::try_lock() {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK && errno != EINTR) throw system_error("lock", path_);
  return false;
}

FileStamp File::stamp() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw system_error("read", path_);
  return stamp_from(status);
}

Time File::created() const {
#ifdef STATX_BTIME
  struct statx status{};
  if (statx(descriptor_, "", AT_EMPTY_PATH, STATX_BTIME, &status) == 0 &&
      (status.stx_mask & STATX_BTIME) != 0) {
    // A copy that kept its times is older than its own birth.
    return std::min<Time>(status.stx_btime.tv_sec * second_ms + status.stx_btime.tv_nsec / ns_a_ms,
                          stamp().modified_ns / ns_a_ms);
  }
#endif
  return stamp().modified_ns / ns_a_ms;
}

AtomicFile::AtomicFile(const std::string& path)
    : path_(real_path(path)), draft_(open_draft_for(path_)) {}

// After a commit the draft's name is gone, and this does nothing.
AtomicFile::~AtomicFile() { unlink(draft_.path().c_str()); }

void AtomicFile::prepare() {
  draft_.copy_mode_of(path_);
  draft_.sync();
  is_prepared_ = true;
}

void AtomicFile::commit() {
  if (!is_prepared_) prepare();
  rename_path(draft_.path(), path_);
}

std::string read_file(const std::string& path, std::int64_t max_bytes) {
  const File file = File::open_to_read(path);
  const std::int64_t size = file.stamp().size;
  if (size > max_bytes) {
    throw Error(ErrorCode::bad_input,
                fmt::format("{} is larger than the limit of {}", path, counted(max_bytes, "byte")));
  }
  return file.read_at(0, static_cast<std::size_t>(size));
}

void write_file_atomically(const std::string& path, std::string_view content) {
  AtomicFile file(path);
  file.write(content);
  file.commit();
}

std::optional<FileStamp> stamp_of_file(const std::string& path) {
  return stamp_at(AT_FDCWD, path.c_str());
}

std::int64_t size_of_file(const std::string& path) {
  return stamp_of_file(path).value_or(FileStamp{}).size;
}

FolderTimes times_of_folder(const std::string& path) {
  const auto ns = [](const auto& time) -> std::int64_t {
    return time.tv_sec * std::int64_t{1'000'000'000} + time.tv_nsec;
  };
#ifdef __APPLE__
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return {ns(status.st_birthtimespec), ns(status.st_mtimespec), ns(status.st_ctimespec)};
#else
  struct statx status{};
  if (statx(AT_FDCWD, path.c_str(), 0, STATX_BTIME | STATX_MTIME | STATX_CTIME, &status) != 0)
    return {};
  const bool knows_birth = (status.stx_mask & STATX_BTIME) != 0;
  return {knows_birth ? ns(status.stx_btime) : 0, ns(status.stx_mtime), ns(status.stx_ctime)};
#endif
}

bool is_folder(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

void make_private_folder(const std::string& path) {
  std::error_code reported_by_mkdir;
  std::filesystem::create_directories(parent_folder(path), reported_by_mkdir);
  if (mkdir(path.c_str(), 0700) != 0 && (errno != EEXIST || !is_folder(path))) {
    throw system_error("create the folder", path);
  }
}

void remove_tree(const std::string& path) {
  std::error_code error;
  std::filesystem::remove_all(path, error);
  if (error) throw Error(ErrorCode::io, fmt::format("cannot remove {}: {}", path, error.message()));
}

void rename_path(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) throw system_error("write", to);
}

void sync_folder(const std::string& path) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  if (!folder || fsync(dirfd(folder.get())) != 0) throw system_error("write", path);
}

std::optional<FileStamp> FolderEntry::stamp() const {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it views a whole C string.
  return stamp_at(parent_descriptor, name.data());
}

void list_folder(const std::string& path, const std::function<void(const FolderEntry&)>& visit) {
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  if (!folder) {
    if (errno == ENOENT || errno == ENOTDIR) return;
    throw system_error("list", path);
  }
  const int descriptor = dirfd(folder.get());
  // NOLINTNEXTLINE(concurrency-mt-unsafe): safe on a stream that no other thread has.
  while (const dirent* found = readdir(folder.get())) {
    FolderEntry entry{found->d_name, found->d_type == DT_DIR, found->d_type == DT_LNK, descriptor};
    if (entry.name == "." || entry.name == "..") continue;
    struct stat status{};
    // Some file systems do not give the type.
    if (found->d_type == DT_UNKNOWN) {
      entry.is_link = fstatat(descriptor, found->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
                      S_ISLNK(status.st_mode);
    }
    if (entry.is_link || found->d_type == DT_UNKNOWN) {
      entry.is_folder =
          fstatat(descriptor, found->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
    }
    visit(entry);
  }
}

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view parent_folder(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos || path == "/") return {};
  return path.substr(0, slash == 0 ? 1 : slash);
}

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(path, error);
  std::string real = std::filesystem::weakly_canonical(absolute, error);
  if (error) real = absolute.lexically_normal();
  if (real.size() > 1 && real.ends_with('/')) real.pop_back();
  return real;
}

}  // namespace annals
