#include "history/import/backlog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace annals::history {
namespace {

// A smaller backlog is done before its order could matter.
constexpr std::int64_t bytes_worth_ordering = std::int64_t{16} << 20;

std::string letters_and_digits(std::string text) {
  std::erase_if(text, [](char c) { return !is_alnum(c); });
  return text;
}

// Only a guess, for the order: hosts name the folder in a log's path or in its first lines.
bool seems_to_be_of(const hosts::Source& source, const std::string& workspace) {
  if (contains(letters_and_digits(source.path), letters_and_digits(workspace))) return true;
  try {
    return contains(File::open_to_read(source.path).read_at(0, 2048), workspace);
  } catch (const Error&) {
    return false;  // The import reports it.
  }
}

bool is_unrecognised(const std::string& file) {
  try {
    return File::open_to_read(file).stamp().size > 0 && hosts::detect_host(file) == nullptr;
  } catch (const Error&) {
    return false;  // The import reports it.
  }
}

Error not_a_log(const std::string& file) {
  std::vector<std::string> titles;
  for (const hosts::Host& host : hosts::all()) titles.emplace_back(host.title);
  return {ErrorCode::bad_input, fmt::format("{} is not a log that Annals can read", file),
          fmt::format("it reads UTF-8 logs of: {}", join(titles, ", "))};
}

}  // namespace

std::vector<std::string> project_folders(Store& store, const Placement& caller) {
  std::set<std::string> folders{caller.workspace.path, caller.checkout};
  for (db::Rows rows = store.db().query("SELECT path FROM workspaces WHERE path != ''");
       rows.next();) {
    folders.insert(rows.text(0));
  }
  return {folders.begin(), folders.end()};
}

hosts::Discovery discover_all(Store& store, const Environment& environment,
                              const std::vector<std::string>& projects) {
  hosts::Discovery found;
  for (const hosts::Host& host : hosts::all()) {
    for (const std::string& folder : hosts::folders_of(host, environment)) {
      hosts::discover_host_folder(host, folder, found);
    }
    for (const std::string& project : projects) hosts::discover_in_workspace(host, project, found);
  }
  for (const std::string& path : named_paths(store)) {
    if (exists(path)) hosts::discover_path(path, found);
  }
  return found;
}

hosts::Discovery discover_named(const std::vector<std::string>& paths) {
  hosts::Discovery found;
  for (const std::string& path : paths) {
    if (!exists(path)) throw system_error("read", path);
    if (!is_folder(path) && is_unrecognised(path)) {
      // A log that has only just begun may be recognised once it has grown.
      if (paths.size() == 1 && !contains(file_name(path), ".jsonl")) throw not_a_log(path);
      found.errors.emplace_back(not_a_log(path).what());
    }
    hosts::discover_path(real_path(path), found);
  }
  return found;
}

std::vector<PendingLog> backlog_of(Store& store, std::vector<hosts::Source> sources,
                                   const std::string& workspace) {
  sources = changed_sources(store, std::move(sources));
  std::ranges::stable_sort(sources, [](const hosts::Source& a, const hosts::Source& b) {
    return std::tie(b.stamp.modified_ns, a.path) < std::tie(a.stamp.modified_ns, b.path);
  });
  // A named path may lie inside a host's folder.
  const auto repeats = std::ranges::unique(sources, {}, &hosts::Source::path);
  sources.erase(repeats.begin(), repeats.end());

  std::vector<PendingLog> backlog;
  std::int64_t bytes = 0;
  for (hosts::Source& source : sources) {
    SourceRecord record = load_source(store, source);
    const bool is_for_newer_reader =
        record.reader_version && record.reader_version != reader_version_for(source);
    ReadPosition position = is_for_newer_reader ? ReadPosition() : std::move(record.position);
    // It changed without growing, so it was rewritten, perhaps only in the middle.
    const bool finds_edits = source.host != nullptr && source.host->finds_edits;
    if (source.stamp.size <= position.finished_size && !finds_edits) position = {};
    bytes += source.stamp.size - position.cursor.offset;
    backlog.push_back({std::move(source), std::move(position), is_for_newer_reader});
  }
  if (bytes > bytes_worth_ordering && !workspace.empty()) {
    std::ranges::stable_partition(
        backlog, [&](const PendingLog& log) { return seems_to_be_of(log.source, workspace); });
  }
  return backlog;
}

}  // namespace annals::history
