#include "hosts/discover.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <iterator>
#include <span>
#include <unordered_map>
#include <utility>

#include "base/error.hpp"
#include "base/os/parallel.hpp"
#include "base/text.hpp"
#include "hosts/common/jsonl.hpp"

namespace annals::hosts {
namespace {

// Null for a file of JSON lines, which many hosts write.
const Host* host_by_name_alone(std::string_view name) {
  if (contains(name, ".jsonl")) return nullptr;
  const auto found =
      std::ranges::find_if(all(), [&](const Host& host) { return host.is_log_name(name); });
  return found != all().end() ? &*found : nullptr;
}

bool may_be_log_name(std::string_view name) {
  if (is_one_of(name, {"history.jsonl", "session_index.jsonl", "journal.jsonl"})) return false;
  return name.ends_with(".jsonl") || name.ends_with(".jsonl.zst") ||
         name.ends_with(".jsonl.zstd") || host_by_name_alone(name) != nullptr;
}

Source source_at(std::string path, FileStamp stamp, const Host* host) {
  const Host* likely = host != nullptr ? host : host_by_name_alone(file_name(path));
  if (likely != nullptr && likely->stamp_of_all != nullptr)
    stamp = likely->stamp_of_all(path, stamp);
  return {std::move(path), stamp, host};
}

// `sources` are the files of one folder.
void drop_superseded(const Host& host, std::vector<Source>& sources) {
  if (!host.edition_of || sources.size() < 2) return;
  std::unordered_map<Hash, std::int64_t> highest;
  for (const Source& source : sources) {
    if (!host.is_log_name(file_name(source.path))) continue;
    const Edition edition = host.edition_of(file_name(source.path));
    std::int64_t& rank = highest[hash_text(edition.log)];
    rank = std::max(rank, edition.rank);
  }
  std::erase_if(sources, [&](const Source& source) {
    if (!host.is_log_name(file_name(source.path))) return false;
    const Edition edition = host.edition_of(file_name(source.path));
    return edition.rank < highest[hash_text(edition.log)];
  });
}

class Walk {
 public:
  // Without a host, it finds what may be a log of any.
  Walk(const Host* host, std::string root, Discovery& found)
      : host_(host), root_(std::move(root)), found_(found) {
    while (root_.size() > 1 && root_.ends_with('/')) root_.pop_back();
  }

  // A level at a time, so that its folders can be listed on all cores.
  void run() {
    std::vector<std::string> level{root_};
    for (int depth = 1; !level.empty(); ++depth) {
      std::vector<Listing> listings(level.size());
      std::atomic<std::size_t> next = 0;
      run_on_threads(std::min(core_count(), level.size() / folders_worth_a_thread),
                     [&](std::size_t /*thread*/) {
                       for (std::size_t at = next++; at < level.size(); at = next++)
                         listings[at] = list(level[at], depth);
                     });
      level.clear();
      std::size_t logs = found_.sources.size();
      for (const Listing& listing : listings) logs += listing.sources.size();
      found_.sources.reserve(logs);
      for (Listing& listing : listings) take(listing, level);
    }
  }

 private:
  static constexpr std::size_t folders_worth_a_thread = 3;

  struct Listing {
    std::vector<Source> sources;
    std::vector<std::string> folders;
    std::vector<std::string> linked_folders;
    std::string error;
  };

  [[nodiscard]] Listing list(const std::string& folder, int depth) const {
    const std::string_view separator = folder.ends_with('/') ? "" : "/";
    Listing listing;
    const auto visit = [&](const FolderEntry& entry) {
      if (!(entry.is_folder ? may_hold_logs(entry.name, depth) : is_log_name(entry.name))) return;
      std::string path;
      path.reserve(folder.size() + 1 + entry.name.size());
      path.append(folder).append(separator).append(entry.name);
      if (entry.is_folder) {
        (entry.is_link ? listing.linked_folders : listing.folders).push_back(std::move(path));
      } else if (const auto stamp = entry.stamp()) {
        listing.sources.push_back(source_at(std::move(path), *stamp, host_));
      }
    };
    try {
      list_folder(folder, visit);
    } catch (const Error& error) {
      listing.error = error.what();
    }
    for (const Host& host : host_ ? std::span(host_, 1) : all())
      drop_superseded(host, listing.sources);
    return listing;
  }

  void take(Listing& listing, std::vector<std::string>& next_level) {
    if (!listing.error.empty()) found_.errors.push_back(listing.error);
    std::ranges::move(listing.sources, std::back_inserter(found_.sources));
    std::ranges::move(listing.folders, std::back_inserter(next_level));
    for (std::string& link : listing.linked_folders) {
      if (leads_somewhere_new(link)) next_level.push_back(std::move(link));
    }
  }

  [[nodiscard]] bool is_log_name(std::string_view name) const {
    return host_ ? host_->is_log_name(name) : may_be_log_name(name);
  }

  [[nodiscard]] bool may_hold_logs(std::string_view name, int depth) const {
    if (host_ != nullptr && host_->may_hold_logs != nullptr)
      return host_->may_hold_logs(name, depth);
    return name != "tool-results" &&
           (host_ != nullptr || !is_one_of(name, {".git", "node_modules"}));
  }

  // A link is followed unless it leads into a tree that is walked already, or above the root.
  bool leads_somewhere_new(const std::string& link) {
    if (trees_.empty()) trees_.push_back(real_path(root_));
    std::string target = real_path(link);
    const auto holds_target = [&](const std::string& tree) { return is_within(target, tree); };
    if (is_within(trees_.front(), target) || std::ranges::any_of(trees_, holds_target))
      return false;
    trees_.push_back(std::move(target));
    return true;
  }

  const Host* host_;
  std::string root_;
  Discovery& found_;
  std::vector<std::string> trees_;  // Real paths: the root's, then those of the links followed.
};

}  // namespace

void discover_host_folder(const Host& host, const std::string& folder, Discovery& found) {
  if (const auto stamp = stamp_of_file(folder)) {
    found.sources.push_back(source_at(folder, *stamp, &host));
  } else {
    Walk(&host, folder, found).run();
  }
}

void discover_in_workspace(const Host& host, const std::string& workspace, Discovery& found) {
  if (host.log_in_workspace.empty() || !workspace.starts_with('/')) return;
  const std::string path = fmt::format("{}/{}", workspace, host.log_in_workspace);
  if (path.ends_with('/')) {
    discover_host_folder(host, path, found);
  } else if (const auto stamp = stamp_of_file(path)) {
    found.sources.push_back({path, *stamp, &host});
  }
}

void discover_path(const std::string& path, Discovery& found) {
  if (is_folder(path)) {
    Walk(nullptr, path, found).run();
  } else if (const auto stamp = stamp_of_file(path)) {
    found.sources.push_back(source_at(path, *stamp, nullptr));
  } else {
    const char* reason = exists(path) ? "not a regular file" : "no such file or folder";
    found.errors.push_back(fmt::format("cannot read {}: {}", path, reason));
  }
}

}  // namespace annals::hosts
