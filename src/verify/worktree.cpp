#include "verify/worktree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <set>

#include "base/git/command.hpp"
#include "base/os/files.hpp"
#include "base/os/parallel.hpp"
#include "base/text.hpp"

namespace annals::verify {
namespace {

namespace fs = std::filesystem;

using Listing = std::set<std::string>;

void list_files(const std::string& folder, const Environment& environment, Listing& files) {
  if (!exists(folder + "/.git")) {
    if (folder.ends_with("/__pycache__") || exists(folder + "/CACHEDIR.TAG")) return;
    list_folder(folder, [&](const FolderEntry& entry) {
      const std::string path = fmt::format("{}/{}", folder, entry.name);
      if (entry.is_folder && !entry.is_link) {
        list_files(path, environment, files);
      } else {
        files.insert(path);
      }
    });
    return;
  }
  // Each record is a status letter ('?' if untracked), a space and a path.
  for (const std::string& record :
       git_records(folder, {"ls-files", "-zt", "--cached", "--others", "--exclude-standard"},
                   environment)) {
    std::string path = fmt::format("{}/{}", folder, record.substr(2));
    if (path.ends_with('/')) path.pop_back();
    if (fs::is_directory(fs::symlink_status(path))) {
      list_files(path, environment, files);  // A submodule, or a repository within.
    } else if (record.front() != '?' || !contains(path, "/__pycache__/")) {
      files.insert(std::move(path));
    }
  }
}

// Covers the bytes and the executable bit, or a link's target. Zero for a file that is gone, and
// for a socket or a pipe.
Hash content_hash(const std::string& path, std::string& buffer) {
  const fs::file_status status = fs::symlink_status(path);
  if (fs::is_symlink(status)) return hash_text(fs::read_symlink(path).native(), 2);
  if (!fs::is_regular_file(status)) return 0;
  Hash hash =
      hash_number((status.permissions() & fs::perms::owner_exec) != fs::perms::none ? 1 : 0);
  const File file = File::open_to_read(path);
  for (std::int64_t offset = 0;;) {
    const std::size_t size = file.read_at(offset, buffer);
    hash = hash_text({buffer.data(), size}, hash);
    offset += static_cast<std::int64_t>(size);
    if (size < buffer.size()) return hash;
  }
}

}  // namespace

Hash hash_of_file(const std::string& path) {
  std::string buffer(std::size_t{64} << 10, '\0');
  return content_hash(path, buffer);
}

TreeContent hash_worktree(const std::string& folder, const std::string& store,
                          const Environment& environment) {
  if (!is_folder(folder)) return {};
  Listing listing;
  list_files(folder, environment, listing);
  std::vector<std::string> files(listing.begin(), listing.end());
  if (!is_within(folder, store))
    std::erase_if(files, [&](const std::string& file) { return is_within(file, store); });
  std::vector<Hash> contents(files.size());
  std::atomic<std::size_t> next = 0;
  run_on_threads(core_count(), [&](std::size_t /*thread*/) {
    std::string buffer(std::size_t{1} << 20, '\0');
    for (std::size_t at = next++; at < files.size(); at = next++)
      contents[at] = content_hash(files[at], buffer);
  });

  Hash all = 0;
  TreeContent tree;
  for (std::size_t at = 0; at < files.size(); ++at) {
    if (contents[at] == 0) continue;
    std::string path = files[at].substr(folder.size() + 1);
    all = hash_number(hash_text(path, contents[at]), all);
    tree.files.emplace_hint(tree.files.end(), std::move(path), contents[at]);
  }
  tree.hash = fmt::format("{:016x}", all);
  return tree;
}

}  // namespace annals::verify
