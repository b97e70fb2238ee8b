#include "answers/blame/commit_times.hpp"

#include <algorithm>
#include <map>

#include "answers/blame/source_text.hpp"
#include "base/diff.hpp"
#include "base/error.hpp"
#include "base/git/command.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals::answers {
namespace {

// Of the file at HEAD: for the working file, git would run the filters that the repository names.
std::string git_blame_of(const std::string& file, Time since, const Environment& environment,
                         const Stop& stop) try {
  // From the file's own folder, which may be in a submodule. A partial clone must fetch nothing,
  // and an ignored revision would pass its lines to older commits by guess.
  return join(git_records(std::string(parent_folder(file)),
                          {"-c", "protocol.allow=never", "blame", "--porcelain", "--no-textconv",
                           "--no-ignore-revs-file", "--since=" + format_time(since), "HEAD", "--",
                           std::string(file_name(file))},
                          environment, stop),
              "");
} catch (const Error&) {
  return {};  // There is no git, no repository, or no such file in it.
}

struct CommittedLines {
  std::vector<std::string_view> texts;
  CommitTimes times;
};

// For each line there is a header that starts with its commit's id, that commit's details the first
// time, and the text behind a tab.
CommittedLines parse_porcelain(std::string_view porcelain) {
  CommittedLines committed;
  std::map<std::string_view, Time> of_commit;
  Time* time = nullptr;
  for (const std::string_view line : split(porcelain, '\n')) {
    if (time == nullptr) {
      time = &of_commit[line.substr(0, line.find(' '))];
    } else if (line.starts_with("author-time ") || line.starts_with("committer-time ")) {
      // Either can be set by hand, so the later one is believed.
      *time = std::max(*time, parse_integer(split(line, ' ').back()).value_or(0) * second_ms);
    } else if (line.starts_with('\t')) {
      committed.texts.push_back(trim(without_bom(line.substr(1))));
      committed.times.push_back(*time);
      time = nullptr;
    }
  }
  return committed;
}

CommitTimes times_of(const std::vector<std::string>& lines, const CommittedLines& committed) {
  std::vector<std::string_view> present;
  present.reserve(lines.size());
  for (const std::string& line : lines) present.push_back(trim(line));
  CommitTimes times;
  std::size_t old_line = 0;
  for (const DiffLine& line : aligned_lines(committed.texts, present)) {
    if (line.kind == DiffLine::Kind::kept) times.push_back(committed.times[old_line]);
    if (line.kind == DiffLine::Kind::added) {
      times.push_back(0);
    } else {
      ++old_line;
    }
  }
  return times;
}

}  // namespace

std::future<CommitTimes> commit_times(const verify::Worktree& worktree, const std::string& path,
                                      const std::vector<std::string>& lines, Time since,
                                      const Stop& stop) {
  return std::async(std::launch::async, [&lines, since, stop, environment = worktree.environment,
                                         file = real_path(whole_path(worktree.top, path))] {
    const std::string porcelain = git_blame_of(file, since, environment, stop);
    return times_of(lines, parse_porcelain(porcelain));
  });
}

}  // namespace annals::answers
