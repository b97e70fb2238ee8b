// The files of a checkout, and which of them have changed.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/hash.hpp"
#include "base/os/environment.hpp"

namespace annals::impact {

using FileId = std::uint32_t;

struct TreeRequest {
  std::string top;                                  // A real path.
  std::string base;                                 // Empty: HEAD.
  std::optional<std::vector<std::string>> changed;  // From the top, in place of what git says.
  Environment environment;
  std::string left_out;  // A file of Annals' own, which is no part of the tree.
};

class Tree {
 public:
  // Writes nothing, also not git's index.
  explicit Tree(TreeRequest request);
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;
  ~Tree() = default;

  [[nodiscard]] const std::string& top() const { return request_.top; }
  [[nodiscard]] const Environment& environment() const { return request_.environment; }
  // Why the changes are not known. Empty if they are.
  [[nodiscard]] const std::string& fault() const { return fault_; }
  // Sorted, and with those that were deleted.
  [[nodiscard]] const std::vector<std::string>& paths() const { return paths_; }
  [[nodiscard]] const std::vector<FileId>& changed() const { return changed_; }
  [[nodiscard]] bool has_change_under(std::string_view folder) const {
    const auto [first, end] = range_under(folder);
    return std::ranges::lower_bound(changed_, first) != std::ranges::lower_bound(changed_, end);
  }
  // Whether changed() is what differs from the base, and not what the caller named.
  [[nodiscard]] bool has_base() const { return !request_.changed && fault_.empty(); }
  [[nodiscard]] bool is_deleted(FileId file) const { return is_deleted_[file]; }

  [[nodiscard]] std::optional<FileId> find(std::string_view path) const;
  // Those whose path is this and an extension.
  [[nodiscard]] std::span<const FileId> with_stem(std::string_view path) const;
  // Those whose path ends in these whole names.
  [[nodiscard]] std::vector<FileId> ending_in(std::string_view tail) const;
  [[nodiscard]] std::pair<FileId, FileId> range_under(std::string_view folder) const;
  void add_under(std::string_view folder, std::vector<FileId>& files) const {
    for (auto [file, end] = range_under(folder); file < end; ++file) files.push_back(file);
  }
  // The files of this name in each folder that holds `path`, the nearest first.
  void add_above(std::string_view path, std::string_view name, std::vector<FileId>& files) const;
  // Whether it is a file, or a folder that holds one.
  [[nodiscard]] bool has(std::string_view path) const {
    const auto [first, end] = range_under(path);
    return first < end || find(path);
  }
  // With the symbolic links in it replaced by their targets.
  [[nodiscard]] std::string followed(std::string path) const;

  // Nothing if it cannot be read, or is too large.
  [[nodiscard]] std::optional<std::string> read(FileId file) const;
  // Empty if it is not there.
  [[nodiscard]] std::string text_of(std::string_view path) const;
  // Nothing if it was not there.
  [[nodiscard]] std::optional<std::string> read_at_base(FileId file) const;
  // Names the content that git's index has. Zero if the file differs from that.
  [[nodiscard]] Hash indexed_version(FileId file) const;
  // Of the content of the whole tree.
  [[nodiscard]] std::string fingerprint() const { return fingerprint_; }

 private:
  void ask_git(std::vector<std::string>& changed);
  [[nodiscard]] std::vector<std::string> paths_in_status(
      const std::vector<std::string>& records) const;
  void note_links(const std::vector<std::string>& paths);
  [[nodiscard]] std::vector<std::string> committed_since_base();
  void list_without_git(const std::string& folder);
  void index(const std::vector<std::string>& changed);

  TreeRequest request_;
  std::string fault_;
  std::string base_ = "HEAD";
  std::string fingerprint_;
  std::vector<std::string> paths_;
  std::vector<FileId> changed_;
  std::vector<bool> is_deleted_;
  std::map<std::string, std::string, std::less<>> links_;
  std::unordered_map<std::string, Hash> indexed_;
  std::unordered_map<std::string_view, std::vector<FileId>> by_stem_;
  std::unordered_map<std::string_view, std::vector<FileId>> by_name_;
};

}  // namespace annals::impact
