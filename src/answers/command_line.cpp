#include "answers/command_line.hpp"

#include <algorithm>
#include <span>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "events/activity.hpp"
#include "events/diagnostics.hpp"

namespace annals::answers {
namespace {

enum class Effect : std::uint8_t { none, prints_files, keeps_books, unknown, changes_things };

bool has_word(std::span<const shell::Word> words, std::initializer_list<std::string_view> any) {
  return std::ranges::any_of(words,
                             [&](const shell::Word& word) { return is_one_of(word.text, any); });
}

std::string_view git_verb(std::span<const shell::Word> words) {
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (!words[at].text.starts_with('-')) return words[at].text;
    if (words[at].text == "-C" || words[at].text == "-c") ++at;
  }
  return {};
}

Effect effect_of_git(std::span<const shell::Word> words) {
  const std::string_view verb = git_verb(words);
  if (is_one_of(verb, {"status", "diff", "log", "show", "grep", "blame", "ls-files", "ls-tree",
                       "cat-file", "rev-parse", "rev-list", "merge-base", "reflog", "show-ref"}) ||
      has_word(words, {"list", "--list", "--show-current", "--get"}))
    return Effect::prints_files;
  return is_one_of(verb, {"add", "commit", "push", "branch", "stash"}) ? Effect::keeps_books
                                                                       : Effect::changes_things;
}

bool writes_a_file(const shell::Redirection& redirection) {
  return contains(redirection.op, ">") && redirection.op != ">&" &&
         !starts_with_one_of(redirection.target.text, {"/dev/", "/tmp/"});
}

bool is_known_to_change(std::span<const shell::Word> words) {
  const auto is_upkeep = [](const shell::Word& word) {
    return starts_with_one_of(
        word.text, {"generate", "codegen", "migrate", "db:", "tidy", "clean", "update", "upgrade"});
  };
  return is_one_of(
             file_name(words[0].text),
             {"sed", "perl", "find", "patch", "rm", "mv", "cp", "ln", "mkdir", "touch", "chmod",
              "export", "unset", "source", "kill", "pkill", "docker", "systemctl", "brew"}) ||
         std::ranges::any_of(words, is_upkeep);
}

Effect effect_of(const shell::Command& command) {
  const auto [words, is_task] = shell::unwrap(command);
  if (words.empty()) return Effect::none;
  if (std::ranges::any_of(command.redirections, writes_a_file)) return Effect::changes_things;
  const Effect of_an_action = is_known_to_change(words) ? Effect::changes_things : Effect::unknown;
  if (is_task) return of_an_action;
  const std::string_view program = file_name(words[0].text);
  if (program == "git") return effect_of_git(words);
  if (is_one_of(program,
                {"cd",    "pushd", "popd", "echo", "printf", "pwd",      "ls",  "tree", "wc",
                 "which", "type",  "stat", "file", "du",     "df",       "ps",  "lsof", "sleep",
                 "true",  "test",  "[",    "date", "env",    "printenv", "tee", "set"}) ||
      has_word(words, {"--version", "--help"}))
    return Effect::none;
  const auto edits_in_place = [](const shell::Word& word) {
    return starts_with_one_of(word.text, {"-i", "--in-place"});
  };
  const bool reads =
      is_one_of(program,
                {"cat",  "head", "tail", "grep", "egrep", "rg",   "ag", "awk", "jq", "sort",
                 "uniq", "cut",  "tr",   "nl",   "diff",  "less", "od", "xxd", "fd", "read"}) ||
      (program == "sed" && std::ranges::none_of(words, edits_in_place)) ||
      (program == "find" && !has_word(words, {"-delete", "rm", "sed", "mv", "chmod"})) ||
      (is_one_of(program, {"gh", "go", "npm", "pip", "docker", "kubectl"}) &&
       has_word(words.first(std::min<std::size_t>(words.size(), 3)),
                {"view", "list", "ls", "show", "diff", "doc", "checks", "logs", "ps", "version"}));
  if (!reads) return of_an_action;
  return command.piped_from ? Effect::none : Effect::prints_files;
}

bool runs_a_check(const shell::Command& command, std::string_view line) {
  const std::size_t begin = command.words.front().begin;
  const std::size_t end = command.words.back().end;
  return begin < end && end <= line.size() && !checks_in(line.substr(begin, end - begin)).empty();
}

// "python" for ".venv/bin/python3.12", and "app.py" for "./app.py".
std::string_view usual_spelling_of(std::string_view word) {
  const std::string_view name = file_name(word);
  const std::string_view unversioned = name.substr(0, name.find_last_not_of("0123456789.") + 1);
  if (is_one_of(unversioned, {"python", "pip", "ruby", "php", "node", "perl"})) return unversioned;
  return word.starts_with("./") ? word.substr(2) : word;
}

}  // namespace

CommandLine::CommandLine(std::string_view line) : text(trim(line)), checks(checks_in(text)) {
  for (const shell::Command& command : shell::parse(text).commands) {
    const Effect effect = effect_of(command);
    prints_files = prints_files || effect == Effect::prints_files;
    if (effect == Effect::none || effect == Effect::prints_files) continue;
    if (effect != Effect::keeps_books && !runs_a_check(command, text)) {
      may_change_things = true;
      changes_things = changes_things || effect == Effect::changes_things;
    }
    sets_variables = sets_variables || !command.assignments.empty();
    if (has_word(command.words, {"git"}) && has_word(command.words, {"stash"}))
      (has_word(command.words, {"pop", "apply"}) ? unstashes : stashes) = true;
    std::vector<std::string>& action = actions.emplace_back();
    for (const shell::Word& word : command.assignments) action.push_back(word.text);
    for (const shell::Word& word : command.words) action.push_back(word.text);
  }
  const annals::Activity activity = activity_of(text);
  if (activity == annals::Activity::install) changes_things = true;
  if (activity == annals::Activity::probe) may_change_things = changes_things;
}

bool CommandLine::rewrites() const { return std::ranges::any_of(checks, &Check::rewrites); }

bool CommandLine::failed_in(const Event& result) const {
  if (only_looks()) return false;
  if (checks.empty() && prints_files) return result.failed;
  return verdict_of(text, result) == Verdict::failed;
}

bool CommandLine::repeats(const CommandLine& earlier) const {
  // Variables and wrappers may have been put in front.
  return !earlier.only_looks() && std::ranges::any_of(actions, [&](const auto& action) {
    const std::vector<std::string>& last = earlier.actions.back();
    return action.size() >= last.size() &&
           std::ranges::equal(std::span(action).last(last.size()), last, {}, usual_spelling_of,
                              usual_spelling_of);
  });
}

bool CommandLine::resembles(const CommandLine& earlier) const {
  return !earlier.only_looks() && std::ranges::any_of(actions, [&](const auto& action) {
    const std::vector<std::string>& last = earlier.actions.back();
    const auto shared = std::ranges::count_if(
        last, [&](const std::string& word) { return std::ranges::count(action, word) > 0; });
    // With another script or subcommand, it is another job.
    const bool is_same_job = last.size() >= 2 && std::ranges::count(action, last[1]) > 0;
    return is_same_job && 10 * shared >= 7 * std::min(std::ssize(last), std::ssize(action)) &&
           2 * shared >= std::max(std::ssize(last), std::ssize(action));
  });
}

}  // namespace annals::answers
