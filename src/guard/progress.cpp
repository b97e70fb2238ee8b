#include "guard/progress.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "guard/session_state.hpp"
#include "guard/test_commands.hpp"
#include "hosts/common/content.hpp"

namespace annals::guard {
namespace {

constexpr std::size_t edited_files_kept = 100;
constexpr std::size_t open_edits_kept = 16;
constexpr std::size_t test_runs_kept = 20;
constexpr std::size_t filters_kept = 30;

bool is_prose(std::string_view path) {
  return path.ends_with(".md") || path.ends_with(".mdx") || path.ends_with(".rst");
}

}  // namespace

void Progress::add(const Event& event, const redact::Redactor& redactor) {
  if (event.kind == EventKind::tool_call && !event.command.empty()) add_command(event, redactor);
  std::vector<std::string> files = event.files_edited;
  for (std::string& path : files) redactor.apply(path);
  // An edit counts only once its result shows that it succeeded.
  if (event.kind == EventKind::tool_call && !files.empty()) {
    if (open_edits_.size() == open_edits_kept) open_edits_.erase(open_edits_.begin());
    open_edits_.push_back({hash_text(event.call_id), files});
  }
  if (event.kind != EventKind::tool_result) return;
  add_result(event);
  if (const auto open = std::ranges::find(open_edits_, hash_text(event.call_id), &OpenEdit::call);
      open != open_edits_.end()) {
    files = std::move(open->files);
    open_edits_.erase(open);
  }
  for (std::string& path : files) {
    if (event.failed || is_prose(path)) continue;
    std::erase(edited_, path);
    if (edited_.size() == edited_files_kept) edited_.erase(edited_.begin());
    edited_.push_back(std::move(path));
    ++edits_;
  }
}

void Progress::add_command(const Event& call, const redact::Redactor& redactor) {
  std::optional<std::vector<std::string>> filters = test_filters_in(call.command);
  if (!filters) return;
  filters->resize(std::min(filters->size(), filters_kept));
  for (std::string& filter : *filters) filter = brief(filter, redactor);
  std::erase_if(runs_, [&](const TestRun& run) { return run.filters == *filters; });
  if (runs_.size() == test_runs_kept) runs_.erase(runs_.begin());
  runs_.push_back(
      {.call = hash_text(call.call_id), .filters = std::move(*filters), .edits_before = edits_});
}

void Progress::add_result(const Event& result) {
  const auto own = std::ranges::find(runs_, hash_text(result.call_id), &TestRun::call);
  if (own != runs_.end() && hosts::was_declined(result)) runs_.erase(own);
}

bool Progress::TestRun::takes_in(std::string_view test) const {
  return filters.empty() || std::ranges::any_of(filters, [test](const std::string& filter) {
           return contains(test, filter) || filter.ends_with(test);
         });
}

bool Progress::has_run(std::string_view test) const {
  return std::ranges::any_of(
      runs_, [&](const TestRun& run) { return run.edits_before == edits_ && run.takes_in(test); });
}

}  // namespace annals::guard
