#include "answers/why/git_history.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/git/command.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "events/change_texts.hpp"
#include "history/redaction.hpp"

namespace annals::answers {
namespace {

constexpr int max_commits_of_a_path = 60;
constexpr int max_commits_of_a_range = 200;

// The repository's settings could otherwise name a program to run, or change the format.
std::vector<std::string> with_patch_options(std::vector<std::string> words) {
  words.insert(words.begin() + 1, {"--patch", "--unified=0", "--no-ext-diff", "--no-textconv",
                                   "--no-color", "--src-prefix=a/", "--dst-prefix=b/"});
  return words;
}

// "@@ -3,2 +4,5 @@". Nothing if the hunk only deletes.
std::optional<LineRange> added_by_hunk(std::string_view header) {
  const std::vector<std::string_view> fields = split(header, ' ');
  if (fields.size() < 3 || !fields[2].starts_with('+')) return std::nullopt;
  const std::vector<std::string_view> numbers = split(fields[2].substr(1), ',');
  const std::int64_t first = parse_integer(numbers.front()).value_or(0);
  const std::int64_t count = numbers.size() > 1 ? parse_integer(numbers[1]).value_or(0) : 1;
  if (first < 1 || count < 1) return std::nullopt;
  return LineRange{static_cast<std::size_t>(first), static_cast<std::size_t>(first + count - 1)};
}

}  // namespace

GitHistory::GitHistory(const verify::Worktree& worktree)
    : worktree_(worktree), redactor_(history::redactor_for(*worktree.config, worktree.top)) {}

std::vector<std::string> GitHistory::ask(std::vector<std::string> words) const try {
  if (!exists(worktree_.top + "/.git")) return {};
  words.insert(words.begin(), {"--literal-pathspecs", "-c", "core.quotePath=false", "-c",
                               "log.showSignature=false"});
  return git_records(worktree_.top, std::move(words), worktree_.environment);
} catch (const Error&) {
  return {};  // There is no commit yet, or no such revision.
}

std::string GitHistory::redacted(std::string_view text) const {
  std::string copy = valid_utf8(text);
  redactor_.apply(copy);
  return copy;
}

std::string GitHistory::commit_named(const std::string& name) const {
  const std::string revision = (name.empty() ? "HEAD" : name) + "^{commit}";
  return std::string(
      trim(join(ask({"rev-parse", "--verify", "--quiet", "--end-of-options", revision}), "")));
}

std::optional<Revisions> GitHistory::resolve(const std::string& typed) const {
  const std::size_t dots = typed.find("..");
  if (dots == std::string::npos) {
    const std::string id = commit_named(typed);
    return id.empty() ? std::nullopt : std::optional(Revisions{.head = id});
  }
  const std::size_t after = std::min(typed.find_first_not_of('.', dots), typed.size());
  Revisions range{commit_named(typed.substr(0, dots)), commit_named(typed.substr(after))};
  if (range.base.empty() || range.head.empty()) return std::nullopt;
  return range;
}

std::vector<std::string> GitHistory::files() const {
  return ask({"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
}

bool GitHistory::has_ever_had(const std::string& path) const {
  return !ask({"rev-list", "--max-count=1", "HEAD", "--", path}).empty();
}

std::string GitHistory::content_of(const std::string& commit, const std::string& path) const {
  return join(ask({"cat-file", "blob", commit + ":" + path}), "");
}

std::vector<GitCommit> GitHistory::log(const std::vector<std::string>& words) const {
  std::vector<std::string> all = words;
  all.insert(all.begin() + 1, "--format=%x00%H%n%ct%n%s");
  std::vector<GitCommit> commits;
  for (const std::string& record : ask(std::move(all))) {
    const std::vector<std::string_view> lines = split(record, '\n');
    if (lines.size() < 3) continue;
    commits.push_back({.id = std::string(lines[0]),
                       .time = parse_integer(lines[1]).value_or(0) * second_ms,
                       .subject = one_line(redacted(lines[2]), 200),
                       .changes = changes_in_diff(redacted(record))});
  }
  return commits;
}

std::vector<GitCommit> GitHistory::commits_changing(const std::string& path, Time since,
                                                    const std::string& head) const {
  return log(with_patch_options({"log", fmt::format("--max-count={}", max_commits_of_a_path),
                                 "--no-merges", "--since=" + format_time(since), head, "--",
                                 path.empty() ? "." : path}));
}

std::vector<GitCommit> GitHistory::commits_of(const Revisions& revisions) const {
  if (revisions.base.empty()) return log({"log", "--no-walk", revisions.head});
  return log({"log", fmt::format("--max-count={}", max_commits_of_a_range),
              revisions.base + ".." + revisions.head});
}

std::vector<GitCommit> GitHistory::commits_behind(const std::string& path, LineRange lines) const {
  std::vector<std::string> words{"log", "--no-walk", "--ignore-missing"};
  const std::string blamed = join(ask({"blame", "--incremental", "--no-textconv", "-L",
                                       fmt::format("{},{}", lines.first, lines.last), "--", path}),
                                  "");
  // Each group of lines starts with "ID OLD_LINE NEW_LINE COUNT".
  for (const std::string_view line : split(blamed, '\n')) {
    const std::string_view id = line.substr(0, line.find(' '));
    if (id.size() >= 40 && id.find_first_not_of('0') != std::string_view::npos)
      words.emplace_back(id);
  }
  return words.size() > 3 ? log(words) : std::vector<GitCommit>();
}

GitDiff GitHistory::diff_of(const Revisions& revisions) const {
  const std::string patch = join(
      ask(with_patch_options(
          revisions.base.empty()
              ? std::vector<std::string>{"show", "--format=", "-M", "-m", "--first-parent",
                                         revisions.head}
              : std::vector<std::string>{"diff", "-M", revisions.base + "..." + revisions.head})),
      "");
  GitDiff diff{.changes = changes_in_diff(redacted(patch))};
  std::string path;
  bool is_in_header = false;
  for (const std::string_view line : split(patch, '\n')) {
    if (line.starts_with("diff --git ")) {
      is_in_header = true;
      path.clear();
    }
    if (is_in_header && line.starts_with("+++ b/")) path = split(line.substr(6), '\t').front();
    if (!line.starts_with("@@ ")) continue;
    is_in_header = false;
    const std::optional<LineRange> added = added_by_hunk(line);
    if (added && !path.empty()) diff.added[path].push_back(*added);
  }
  return diff;
}

std::map<std::string, std::set<std::string>> GitHistory::files_of(
    const std::vector<std::string>& ids) const {
  if (ids.empty()) return {};
  std::vector<std::string> words{"log",         "--no-walk",    "--ignore-missing",
                                 "--name-only", "--no-renames", "--format=%x00%H"};
  words.insert(words.end(), ids.begin(), ids.end());
  std::map<std::string, std::set<std::string>> files;
  for (const std::string& record : ask(std::move(words))) {
    const std::vector<std::string_view> lines = split(record, '\n');
    std::set<std::string>& of_commit = files[std::string(lines.front())];
    for (const std::string_view path : std::span(lines).subspan(1)) of_commit.emplace(path);
  }
  return files;
}

}  // namespace annals::answers
