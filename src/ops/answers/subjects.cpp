#include "ops/answers/subjects.hpp"

#include <fmt/core.h>

#include <set>

#include "base/error.hpp"
#include "base/git/repository.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "board/links.hpp"
#include "board/tables.hpp"
#include "impact/core/paths.hpp"
#include "ops/answers/sources.hpp"

namespace annals::ops {
namespace {

using answers::Subject;

constexpr std::size_t namesakes_listed = 8;

// From the top of its working tree; a file outside the repository keeps its whole path.
std::string path_from_top(Context& context, const std::string& typed, const std::string& top) {
  std::string path = context.caller.project_file(typed, top);
  if (is_folder(path)) path = real_path(path);
  if (path == top) return {};
  // It may be in another worktree.
  const std::optional<Repository> repository = find_repository(std::string(parent_folder(path)));
  const std::string own_top =
      repository && repository->root == context.caller.root() ? repository->checkout : top;
  return is_within(path, own_top) ? impact::joined("", path.substr(own_top.size())) : path;
}

// "a.ts:3", "a.ts:3-5" and "a.ts:3,5", or as a compiler prints it, "a.ts:3:14:".
std::optional<std::pair<std::string, answers::LineRange>> path_and_lines(std::string_view typed) {
  if (typed.ends_with(':')) typed.remove_suffix(1);
  const std::size_t colon = typed.rfind(':');
  if (colon == std::string_view::npos || colon == 0) return std::nullopt;
  const std::optional<answers::LineRange> lines =
      answers::parse_line_range(typed.substr(colon + 1));
  if (!lines) return std::nullopt;
  if (auto before_column = path_and_lines(typed.substr(0, colon))) return before_column;
  return std::pair(std::string(typed.substr(0, colon)), *lines);
}

// Those in the worktree or, if it has none, those that sessions edited.
std::set<std::string> files_ending_in(const std::string& tail, const answers::GitHistory& git,
                                      answers::EditLog& log) {
  std::set<std::string> paths;
  for (const std::string& path : git.files()) {
    if (path.ends_with("/" + tail)) paths.insert(path);
  }
  if (!paths.empty()) return paths;
  for (const answers::LoggedEdit& edit : log.of_files_ending_in(tail)) {
    if (answers::is_in_project(edit.change.path)) paths.insert(edit.change.path);
  }
  return paths;
}

Error ambiguous_name(const std::string& typed, const std::set<std::string>& paths) {
  std::vector<std::string> listed(paths.begin(), paths.end());
  if (listed.size() > namesakes_listed) {
    listed.resize(namesakes_listed);
    listed.emplace_back("…");
  }
  return {ErrorCode::ambiguous,
          fmt::format("{} files are named {}: {}", paths.size(), typed, join(listed, ", ")),
          "give more of the path"};
}

bool is_on_the_board(Context& context, const std::string& path) {
  bool is_named = false;
  read_board(context, [&](board::Store& board) {
    for (const board::FactId id : board::facts_citing(board, context.caller.worktree().top, path))
      is_named = is_named || context.stores.board_scope().holds(board::load_fact(board, id).board);
  });
  return is_named;
}

Subject subject_without_lines(Context& context, answers::EditLog& log, const std::string& typed) {
  const verify::Worktree worktree = context.caller.worktree();
  const std::string path = path_from_top(context, typed, worktree.top);
  const std::string whole = answers::whole_path(worktree.top, path);
  if (is_folder(whole)) return {Subject::Kind::folder, path};
  if (exists(whole) || !log.of_file(path).empty()) return {Subject::Kind::file, path};

  const answers::GitHistory git(worktree);
  if (const std::optional<answers::Revisions> revisions = git.resolve(typed))
    return {.kind = Subject::Kind::commit, .path = typed, .revisions = revisions};
  if (answers::is_reported_commit(log, typed)) return {Subject::Kind::commit, typed};
  const std::set<std::string> namesakes = files_ending_in(typed, git, log);
  if (namesakes.size() > 1) throw ambiguous_name(typed, namesakes);
  if (!namesakes.empty()) return {Subject::Kind::file, *namesakes.begin()};
  if (!log.under_folder(path, 1).empty()) return {Subject::Kind::folder, path};
  if (git.has_ever_had(path) || is_on_the_board(context, path)) return {Subject::Kind::file, path};
  throw Error(ErrorCode::not_found,
              fmt::format("{} matches no file, folder or commit, now or in the history", typed),
              "name a path from this folder, or from the top of the project");
}

}  // namespace

answers::EditLog edit_log_of(Context& context) {
  const bool looks_elsewhere =
      !context.caller.client().is_confined && !context.stores.uses_server();
  return {context.stores.history(),
          {.scope = context.stores.scope(),
           .root = context.caller.root(),
           .top = context.caller.worktree().top,
           .looks_elsewhere = looks_elsewhere}};
}

Subject subject_named(Context& context, answers::EditLog& log, const std::string& typed) {
  if (trim(typed).empty()) throw Error(ErrorCode::bad_input, "the path is empty", "name a file");
  const auto with_lines = path_and_lines(typed);
  if (!with_lines || exists(context.caller.project_file(typed, log.project().top)))
    return subject_without_lines(context, log, typed);
  const Subject file = subject_without_lines(context, log, with_lines->first);
  if (file.kind != Subject::Kind::file)
    throw Error(ErrorCode::bad_input,
                fmt::format("{} is not a file, so it has no lines", with_lines->first));
  return {Subject::Kind::lines, file.path, with_lines->second};
}

std::string label_of(const Subject& subject) {
  const auto [first, last] = subject.lines;
  if (subject.kind == Subject::Kind::folder)
    return subject.path.empty() ? "./" : subject.path + "/";
  if (subject.kind != Subject::Kind::lines) return subject.path;
  return first == last ? fmt::format("{}:{}", subject.path, first)
                       : fmt::format("{}:{}-{}", subject.path, first, last);
}

}  // namespace annals::ops
