// Files, folders and paths. A failure is an Error that names the path and the reason.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace annals {

// A file's size, time and inode. Comparing two stamps shows a change without opening the file.
struct FileStamp {
  std::int64_t size = 0;
  std::int64_t modified_ns = 0;
  std::uint64_t inode = 0;
  bool operator==(const FileStamp&) const = default;
};

// Owns a file descriptor, which child processes do not inherit.
class File {
 public:
  // Refuses anything but a regular file, so that a pipe cannot block the caller.
  [[nodiscard]] static File open_to_read(const std::string& path);
  // Creates the file, for its owner alone, if it is missing. It does not truncate.
  [[nodiscard]] static File open_to_write(const std::string& path);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  // Fills `buffer`, unless the file ends first. Returns the bytes read.
  [[nodiscard]] std::size_t read_at(std::int64_t offset, std::span<char> buffer) const;
  [[nodiscard]] std::string read_at(std::int64_t offset, std::size_t max_bytes) const;
  void write(std::string_view bytes);
  void append(std::string_view bytes);
  // Replaces all its content in place, so a lock on it stays. Not atomic.
  void replace(std::string_view bytes);
  void copy_mode_of(const std::string& path) const;
  void sync();
  // An exclusive flock, held until the file is closed.
  [[nodiscard]] bool try_lock();

  [[nodiscard]] FileStamp stamp() const;
  // When the file was made; where the file system does not say, when it was last written.
  [[nodiscard]] Time created() const;
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  File(int descriptor, std::string path);

  int descriptor_;
  std::string path_;
};

// Readers of `path` see its old content until commit(), and then all of the new.
class AtomicFile {
 public:
  explicit AtomicFile(const std::string& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes) { draft_.write(bytes); }
  // Does all that can fail for lack of space. Prepare several files first to change them together.
  void prepare();
  void commit();

 private:
  std::string path_;
  File draft_;
  bool is_prepared_ = false;
};

// Refuses a file of more than `max_bytes`.
[[nodiscard]] std::string read_file(const std::string& path, std::int64_t max_bytes);
void write_file_atomically(const std::string& path, std::string_view content);

// Zero where the folder is missing, or the file system does not say.
struct FolderTimes {
  std::int64_t born_ns = 0;
  std::int64_t modified_ns = 0;  // An entry came or went.
  std::int64_t changed_ns = 0;   // That, or the folder itself was moved or given other permissions.
};

// These follow symbolic links.
[[nodiscard]] FolderTimes times_of_folder(const std::string& path);
[[nodiscard]] std::optional<FileStamp> stamp_of_file(const std::string& path);
[[nodiscard]] std::int64_t size_of_file(const std::string& path);  // Zero if there is none.
[[nodiscard]] bool is_folder(const std::string& path);
[[nodiscard]] bool exists(const std::string& path);

// Makes missing parents too. A new last folder is for its owner alone.
void make_private_folder(const std::string& path);
void remove_tree(const std::string& path);
void rename_path(const std::string& from, const std::string& to);
// Makes new and renamed entries durable.
void sync_folder(const std::string& path);

struct FolderEntry {
  std::string_view name;  // Valid during the visit.
  bool is_folder = false;
  bool is_link = false;
  int parent_descriptor = -1;

  // Of a regular file; cheaper than stamp_of_file().
  [[nodiscard]] std::optional<FileStamp> stamp() const;
};

// Visits each entry once, in no order. A missing folder has none.
void list_folder(const std::string& path, const std::function<void(const FolderEntry&)>& visit);

[[nodiscard]] std::string_view file_name(std::string_view path);
// Empty above the root.
[[nodiscard]] std::string_view parent_folder(std::string_view path);
[[nodiscard]] bool is_within(std::string_view path, std::string_view folder);
// Absolute, with no trailing slash, and with links resolved as far as the path exists.
[[nodiscard]] std::string real_path(const std::string& path);

}  // namespace annals
