#include "base/os/state_file.hpp"

#include "base/checksum.hpp"
#include "base/os/lock.hpp"

namespace annals {
namespace {

constexpr std::int64_t max_state_bytes = std::int64_t{4} << 20;

File locked_state(const std::string& path, const Stop& stop) {
  if (!exists(path)) make_private_folder(std::string(parent_folder(path)));
  std::optional<File> file = take_lock(path, stop);
  if (!file) throw Error(ErrorCode::busy, "another process keeps " + path + " locked");
  return std::move(*file);
}

}  // namespace

StateFile::StateFile(const std::string& path, Hash version, const Stop& stop)
    : file_(locked_state(path, stop)), version_(version) {
  const auto size = static_cast<std::size_t>(std::min(file_.stamp().size, max_state_bytes));
  const std::string bytes = File::open_to_read(path).read_at(0, size);
  // The version seeds the checksum, so another version fails it as damage does.
  content_ = checked_body(bytes, version_).value_or("");
}

void StateFile::replace(std::string content) {
  if (content == content_) return;
  file_.replace(with_checksum(content, version_));
  content_ = std::move(content);
}

}  // namespace annals
