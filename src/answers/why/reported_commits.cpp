#include "answers/why/reported_commits.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "base/text.hpp"
#include "shell/invocation.hpp"

namespace annals::answers {
namespace {

constexpr int calls_looked_back = 12;

using GitWords = std::vector<std::string>;

// The arguments of each `git VERB` in the line.
std::vector<GitWords> uses_of_git(const std::string& line, std::string_view verb) {
  std::vector<GitWords> uses;
  if (!contains(line, verb)) return uses;
  for (const shell::Invocation& invocation : shell::invocations(line)) {
    if (invocation.program != "git") continue;
    const GitWords& words = invocation.arguments;
    std::size_t at = 0;
    while (at < words.size() && words[at].starts_with('-'))
      at += is_one_of(words[at], {"-C", "-c"}) ? 2 : 1;
    if (at < words.size() && words[at] == verb)
      uses.emplace_back(words.begin() + static_cast<std::ptrdiff_t>(at) + 1, words.end());
  }
  return uses;
}

void add_pathspecs(const GitWords& words, std::vector<std::string>& pathspecs) {
  const std::size_t before = pathspecs.size();
  bool takes_all = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (word.starts_with("--")) {
      takes_all = takes_all || is_one_of(word, {"--all", "--update"});
      at += is_one_of(word, {"--message", "--file", "--author", "--date", "--trailer"}) ? 1 : 0;
    } else if (word.starts_with('-')) {
      // A letter that takes a value ends a group such as -am.
      const std::size_t valued = word.find_first_of("mFCc");
      takes_all = takes_all || word.find_first_of("aAu") < valued;
      at += valued == word.size() - 1 ? 1 : 0;
    } else {
      pathspecs.push_back(word);
    }
  }
  if (takes_all && pathspecs.size() == before) pathspecs.emplace_back(".");
}

// Nothing if the result is not that of a `git commit`.
std::optional<std::vector<std::string>> pathspecs_before(history::Transcript& transcript,
                                                         std::int64_t result) {
  const std::string call_id = transcript.at(result).event.call_id;
  std::optional<std::vector<std::string>> pathspecs;
  int calls = 0;
  for (std::int64_t at = result - 1; at >= 0 && calls < calls_looked_back; --at) {
    if (transcript.kind_at(at) != EventKind::tool_call) continue;
    ++calls;
    const Event& call = transcript.at(at).event;
    const std::vector<GitWords> commits = uses_of_git(call.command, "commit");
    if (!pathspecs) {
      if (call.call_id != call_id) continue;
      if (commits.empty()) return std::nullopt;
      pathspecs.emplace();
      for (const GitWords& words : commits) add_pathspecs(words, *pathspecs);
      if (!pathspecs->empty()) break;
    }
    for (const GitWords& words : uses_of_git(call.command, "add")) add_pathspecs(words, *pathspecs);
    if (!pathspecs->empty()) break;
  }
  return pathspecs;
}

}  // namespace

bool ReportedCommit::may_include(const std::string& path) const {
  return std::ranges::any_of(pathspecs, [&](std::string spec) {
    if (spec.starts_with("./")) spec.erase(0, 2);
    if (spec.ends_with('/')) spec.pop_back();
    // The folder in which it ran is not known.
    return spec == "." || spec.empty() || contains("/" + path + "/", "/" + spec + "/") ||
           (spec.starts_with('/') && spec.ends_with("/" + path)) ||
           fnmatch(spec.c_str(), path.c_str(), 0) == 0;
  });
}

std::vector<ReportedCommit> reported_commits(history::Store& store,
                                             const history::Findings& results) {
  history::Transcript transcript(store, results.session);
  std::vector<ReportedCommit> reported;
  for (const std::int64_t position : results.positions) {
    const Time time = transcript.at(position).event.time;
    const std::vector<history::Commit> commits = history::commits_in(transcript.at(position).event);
    const std::optional<std::vector<std::string>> pathspecs =
        pathspecs_before(transcript, position);
    if (!pathspecs) continue;
    for (const history::Commit& commit : commits)
      reported.push_back({{results.session, position}, time, commit, *pathspecs});
  }
  return reported;
}

}  // namespace annals::answers
