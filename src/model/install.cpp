#include "model/install.hpp"

#include <fmt/core.h>

#include <deque>

namespace annals::model {
namespace {

std::string partial_path(const std::string& path) { return path + ".part"; }

File lock_folder(const std::string& folder) {
  make_private_folder(std::string(parent_folder(folder)));
  make_private_folder(folder);
  File lock = File::open_to_write(folder + "/lock");
  if (!lock.try_lock()) {
    throw Error(ErrorCode::busy, "another process is installing or removing the model",
                "try again when it has finished");
  }
  return lock;
}

bool is_copy_of(const ModelFile& file, const std::string& path) {
  const auto stamp = stamp_of_file(path);
  return stamp && stamp->size == file.bytes &&
         sha256_of_file(File::open_to_read(path)) == file.sha256;
}

}  // namespace

PartialFile::PartialFile(const std::string& path, std::int64_t full_size)
    : file_(File::open_to_write(path)), full_size_(full_size) {}

void PartialFile::append(std::string_view bytes) {
  if (size() + std::ssize(bytes) > full_size_) {
    restart();
    throw Error(ErrorCode::damaged, fmt::format("{} got more than the {} bytes that it should have",
                                                file_.path(), full_size_));
  }
  file_.append(bytes);
}

Installation::Installation(std::string folder) : folder_(std::move(folder)), checksums_(folder_) {
  // Whoever installs again may suspect damage that left a file's stamp as it was.
  checksums_.clear();
}

std::vector<WantedFile> Installation::wanted() {
  std::vector<WantedFile> files;
  for (const Model& model : models) {
    for (const ModelFile& file : model.files()) {
      if (checksums_.verify(model, file)) continue;
      const auto partial = stamp_of_file(partial_path(path_of(folder_, model, file)));
      const std::int64_t present = partial && partial->size <= file.bytes ? partial->size : 0;
      files.push_back({model, file, file.bytes - present});
    }
  }
  return files;
}

void Installation::add(const WantedFile& wanted, const std::function<void(PartialFile&)>& fill) {
  if (!lock_) lock_ = lock_folder(folder_);
  const ModelFile& file = wanted.file;
  const std::string path = path_of(folder_, wanted.model, file);
  const std::string draft = partial_path(path);
  make_private_folder(std::string(parent_folder(path)));

  PartialFile partial(draft, file.bytes);
  const auto complete = [&] {
    if (partial.size() < file.bytes) fill(partial);
    if (is_copy_of(file, draft)) return true;
    partial.restart();
    return false;
  };
  // The fault may lie in what an earlier attempt left, and then it is worth starting afresh.
  const bool is_resumed = partial.size() > 0;
  if (!complete() && !(is_resumed && complete())) {
    throw Error(ErrorCode::damaged,
                fmt::format("{} of {} arrived with the wrong checksum, and was discarded",
                            file.name, wanted.model.name),
                "try again; a proxy or a mirror may be changing it");
  }
  File::open_to_write(draft).sync();
  rename_path(draft, path);
  sync_folder(std::string(parent_folder(path)));
  checksums_.record(wanted.model, file, File::open_to_read(path).stamp());
}

void Installation::finish() {
  if (!lock_) lock_ = lock_folder(folder_);
  if (!wanted().empty())
    throw model_error(ErrorCode::damaged, "the model changed while it was being installed");
  checksums_.save();
}

bool remove_models(const std::string& folder) {
  if (!is_folder(folder)) return false;
  const File lock = lock_folder(folder);
  // First, so that a removal that is cut short leaves the models missing rather than damaged.
  remove_tree(checksums_path(folder));
  remove_tree(folder);
  return true;
}

std::optional<std::string> find_copy(const ModelFile& file, const std::string& folder) {
  // Enough for .cache/huggingface/hub/MODEL/snapshots/REVISION, and an end to any loop of links.
  constexpr int max_depth = 6;
  std::deque<std::pair<std::string, int>> folders{{folder, 0}};
  for (; !folders.empty(); folders.pop_front()) {
    const auto [parent, depth] = folders.front();
    std::vector<std::string> paths;
    try {
      list_folder(parent, [&](const FolderEntry& entry) {
        paths.push_back(fmt::format("{}/{}", parent, entry.name));
      });
    } catch (const Error&) {
      if (depth == 0) throw;  // Below that, it may be a disk's lost+found.
    }
    for (const std::string& path : paths) {
      if (is_copy_of(file, path)) return path;
      if (depth < max_depth && is_folder(path)) folders.emplace_back(path, depth + 1);
    }
  }
  return std::nullopt;
}

}  // namespace annals::model
