#include "model/checksums.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sodium.h>

#include <sstream>

namespace annals::model {
namespace {

std::string key_of(const Model& model, const ModelFile& file) {
  return fmt::format("{}/{}", model.name, file.name);
}

}  // namespace

std::string sha256_of_file(const File& file) {
  crypto_hash_sha256_state state;
  crypto_hash_sha256_init(&state);
  std::string buffer(std::size_t{1} << 20, '\0');
  std::int64_t offset = 0;
  while (const std::size_t size = file.read_at(offset, std::span(buffer))) {
    crypto_hash_sha256_update(&state, reinterpret_cast<const unsigned char*>(buffer.data()), size);
    offset += static_cast<std::int64_t>(size);
  }
  std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
  crypto_hash_sha256_final(&state, digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string checksums_path(const std::string& folder) { return folder + "/checksums"; }

// A line is: PATH SHA256 SIZE MODIFIED_NS INODE
Checksums::Checksums(std::string folder) : folder_(std::move(folder)) {
  constexpr std::size_t max_bytes = 4096;
  const std::string path = checksums_path(folder_);
  is_saved_ = stamp_of_file(path).has_value();
  if (!is_saved_) return;
  std::istringstream lines(File::open_to_read(path).read_at(0, max_bytes));
  std::string key;
  Found found;
  while (lines >> key >> found.sha256 >> found.stamp.size >> found.stamp.modified_ns >>
         found.stamp.inode) {
    found_[key] = found;
  }
}

const Checksums::Found* Checksums::find(const Model& model, const ModelFile& file,
                                        const FileStamp& stamp) const {
  const auto entry = found_.find(key_of(model, file));
  return entry != found_.end() && entry->second.stamp == stamp ? &entry->second : nullptr;
}

bool Checksums::is_known_to_be_damaged(const Model& model, const ModelFile& file) const {
  const auto stamp = stamp_of_file(path_of(folder_, model, file));
  if (!stamp || stamp->size != file.bytes) return true;
  const Found* found = find(model, file, *stamp);
  return found != nullptr && found->sha256 != file.sha256;
}

std::optional<FileStamp> Checksums::verify(const Model& model, const ModelFile& file) {
  if (is_known_to_be_damaged(model, file)) return std::nullopt;
  const File opened = File::open_to_read(path_of(folder_, model, file));
  const FileStamp stamp = opened.stamp();
  const Found* found = find(model, file, stamp);
  if (!found) {
    found = &(found_[key_of(model, file)] = {sha256_of_file(opened), stamp});
    has_hashed_ = true;
  }
  return found->sha256 == file.sha256 ? std::optional(stamp) : std::nullopt;
}

void Checksums::record(const Model& model, const ModelFile& file, const FileStamp& stamp) {
  found_[key_of(model, file)] = {std::string(file.sha256), stamp};
}

void Checksums::save() const {
  std::string lines;
  for (const auto& [key, found] : found_) {
    lines += fmt::format("{} {} {} {} {}\n", key, found.sha256, found.stamp.size,
                         found.stamp.modified_ns, found.stamp.inode);
  }
  write_file_atomically(checksums_path(folder_), lines);
}

void Checksums::try_to_save() const {
  // If the file has gone, the models are being removed.
  if (!has_hashed_ || !exists(checksums_path(folder_))) return;
  try {
    save();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it only saves time.
  }
}

}  // namespace annals::model
