#include "guard/progress.hpp"

#include <algorithm>
#include <span>

#include "base/files.hpp"
#include "base/text.hpp"
#include "guard/bearings.hpp"

namespace annals::guard {
namespace {

constexpr std::size_t edited_files_kept = 100;
constexpr std::size_t test_runs_kept = 20;
constexpr std::size_t filters_kept = 30;

using Words = std::vector<std::string_view>;

// How many words it takes to start a test runner; zero if these do not.
std::size_t words_of_runner(const Words& words) {
  std::size_t at = 0;
  const auto sees = [&](std::initializer_list<std::string_view> names) {
    return at < words.size() && std::ranges::count(names, file_name(words[at])) > 0;
  };
  bool has_tool = false;
  while (sees({"npm", "npx",        "pnpm",   "yarn", "bun",    "node",    "make", "cargo",
               "go",  "playwright", "annals", "task", "python", "python3", "uv",   "poetry",
               "run", "exec",       "-m",     "env",  "time",   "timeout"}) ||
         (at < words.size() && (contains(words[at], "=") || is_digit(words[at].front())))) {
    has_tool = true;
    ++at;
  }
  if (sees({"pytest", "vitest", "jest", "mocha"}) ||
      (has_tool && sees({"test", "--test", "unittest"})))
    return at + 1;
  const bool is_annals =
      has_tool &&
      (sees({"verify"}) || (sees({"affected"}) && std::ranges::count(words, "--run") > 0));
  return is_annals ? words.size() : 0;
}

// Nothing if the command runs no tests.
std::optional<std::vector<std::string>> test_filters_in(std::string command) {
  std::erase_if(command, [](char c) { return c == '"' || c == '\''; });
  std::ranges::replace_if(command, [](char c) { return contains(";&|()", {&c, 1}); }, '\n');
  std::optional<std::vector<std::string>> filters;
  for (const std::string_view part : split(command, '\n')) {
    Words words = split(part, ' ');
    std::erase(words, "");
    const std::size_t start = words_of_runner(words);
    if (start == 0) continue;
    std::vector<std::string> own;
    for (std::string_view word : std::span(words).subspan(start)) {
      if (contains(word, ">")) break;
      if (word.starts_with("./")) word.remove_prefix(2);
      if (!word.starts_with('-') && word != "run" && word != "." && !parse_integer(word))
        own.emplace_back(word.substr(0, word.find("::")));
    }
    if (own.empty()) return own;
    if (filters) own.insert(own.end(), filters->begin(), filters->end());
    filters = std::move(own);
  }
  return filters;
}

}  // namespace

void Progress::add(const logs::Event& event, const redact::Redactor& redactor) {
  if (event.kind == logs::EventKind::tool_call && !event.command.empty())
    add_command(event, redactor);
  if (event.kind == logs::EventKind::tool_result) add_result(event);
  // A stored result repeats its call's files.
  const auto is_new = [&](const std::string& path) {
    return event.kind == logs::EventKind::tool_call || std::ranges::count(edited_, path) == 0;
  };
  for (std::string path : event.files_edited) {
    redactor.apply(path);
    if (!is_new(path)) continue;
    std::erase(edited_, path);
    if (edited_.size() == edited_files_kept) edited_.erase(edited_.begin());
    edited_.push_back(std::move(path));
    ++edits_;
  }
}

void Progress::add_command(const logs::Event& call, const redact::Redactor& redactor) {
  std::optional<std::vector<std::string>> filters = test_filters_in(call.command);
  if (!filters) return;
  filters->resize(std::min(filters->size(), filters_kept));
  for (std::string& filter : *filters) filter = brief(filter, redactor);
  std::erase_if(runs_, [&](const TestRun& run) { return run.filters == *filters; });
  if (runs_.size() == test_runs_kept) runs_.erase(runs_.begin());
  runs_.push_back(
      {hash_text(call.call_id), brief(call.command, redactor), std::move(*filters), edits_});
}

void Progress::add_result(const logs::Event& result) {
  const auto own = std::ranges::find(runs_, hash_text(result.call_id), &TestRun::call);
  if (own == runs_.end()) return;
  own->has_failed = result.failed;
  if (!result.failed && own->filters.empty()) runs_.erase(runs_.begin(), own);
}

bool Progress::has_run(std::string_view test) const {
  const auto names_it = [test](const std::string& filter) {
    return contains(test, filter) || filter.ends_with(test);
  };
  return std::ranges::any_of(runs_, [&](const TestRun& run) {
    return run.edits_before == edits_ &&
           (run.filters.empty() || std::ranges::any_of(run.filters, names_it));
  });
}

std::vector<std::string> Progress::failing() const {
  std::vector<std::string> commands;
  for (const TestRun& run : runs_) {
    if (run.has_failed) commands.push_back(run.command);
  }
  return commands;
}

}  // namespace annals::guard
