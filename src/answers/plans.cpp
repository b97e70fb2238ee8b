#include "answers/plans.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "events/arguments.hpp"
#include "events/requests.hpp"

namespace annals::answers {
namespace {

// "PLAN.md", "cache.plan.md", "docs/plans/cache.md".
bool is_plan_file(std::string_view path) {
  const std::string lower = to_lower(path);
  const std::string_view name = file_name(lower);
  if (!name.ends_with(".md")) return false;
  return file_name(parent_folder(lower)) == "plans" ||
         starts_with_one_of(name, {"plan.", "plan-", "plan_"}) || name.ends_with(".plan.md") ||
         name.ends_with("-plan.md") || name.ends_with("_plan.md");
}

std::string_view plan_proposed_by(const Event& call) {
  const ArgumentView plan = ArgumentView(call)["plan"];
  const bool asks_approval =
      call.tool_kind == ToolKind::question || contains(to_lower(call.tool), "plan");
  if (!asks_approval) return {};
  if (plan.type() == Argument::Type::text) return trim(plan.text());
  // The first release stored a call only as "name: value" lines.
  constexpr std::string_view label = "plan: ";
  if (!call.arguments.empty() || call.tool_kind != ToolKind::question) return {};
  const std::size_t start =
      call.text.starts_with(label) ? 0 : call.text.find(fmt::format("\n{}", label));
  if (start == std::string::npos) return {};
  return trim(trim(std::string_view(call.text).substr(start)).substr(label.size() - 1));
}

std::string_view plan_proposed_in(std::string_view reply) {
  constexpr std::string_view opening = "<proposed_plan>";
  const std::size_t start = reply.find(opening);
  const std::size_t end = reply.find("</proposed_plan>", start);
  if (end == std::string_view::npos) return {};
  return trim(reply.substr(0, end).substr(start + opening.size()));
}

}  // namespace

std::string_view name_of(SessionPlan::Source source) {
  constexpr std::array names{"prompt", "proposal", "approved", "file", "steps"};
  return names.at(static_cast<std::size_t>(source));
}

void PlanReader::add(std::int64_t seq, const Event& event) {
  if (event.kind == EventKind::tool_call) add_call(seq, event);
  if (event.kind == EventKind::tool_result) add_result(seq, event);
  if (event.kind == EventKind::todo && are_todos_a_plan_) add_steps(seq, event.text);
  if (event.kind == EventKind::reply) {
    if (const std::string_view text = plan_proposed_in(event.text); !text.empty())
      plan_ = {.text = std::string(text), .seq = seq, .source = SessionPlan::Source::proposal};
  }
  if (event.kind != EventKind::prompt) return;
  std::string_view pasted = pasted_plan(event.text);
  pasted = trim(pasted.substr(0, pasted.rfind("\nIf you need specific details from before")));
  if (!pasted.empty())
    plan_ = {.text = std::string(pasted), .seq = seq, .source = SessionPlan::Source::prompt};
}

void PlanReader::add_call(std::int64_t seq, const Event& call) {
  if (call.tool_kind == ToolKind::todo) {
    are_todos_a_plan_ = ArgumentView(call)["plan"].exists();
  } else if (const std::string_view text = plan_proposed_by(call); !text.empty()) {
    plan_ = {.text = std::string(text), .seq = seq, .source = SessionPlan::Source::proposal};
    proposal_call_ = call.call_id;
  }
  if (std::ranges::any_of(call.edits, is_plan_file, &FileEdit::path))
    open_edits_[call.call_id] = call;
}

void PlanReader::add_result(std::int64_t seq, const Event& result) {
  if (!proposal_call_.empty() && result.call_id == proposal_call_) {
    proposal_call_.clear();
    if (!result.failed && plan_.source == SessionPlan::Source::proposal)
      plan_.source = SessionPlan::Source::approved;
  }
  const auto open = open_edits_.extract(result.call_id);
  if (!open || result.failed) return;
  for (const FileEdit& edit : open.mapped().edits) {
    if (is_plan_file(edit.path)) apply(seq, open.mapped(), edit);
  }
}

void PlanReader::add_steps(std::int64_t seq, std::string_view todos) {
  // Steps only track a plan that was written out.
  if (!plan_.text.empty() && plan_.source != SessionPlan::Source::steps) return;
  std::vector<std::string> items;
  for (const std::string_view line : split(todos, '\n')) items.push_back(fmt::format("- {}", line));
  plan_ = {.text = join(items, "\n"), .seq = seq, .source = SessionPlan::Source::steps};
}

void PlanReader::apply(std::int64_t seq, const Event& call, const FileEdit& edit) {
  if (edit.kind == FileEdit::Kind::write) {
    files_[edit.path] = new_text(call, edit);
  } else {
    // Only what the session wrote whole is known.
    const auto file = files_.find(edit.path);
    const std::string before = old_text(call, edit);
    if (edit.kind != FileEdit::Kind::replace || file == files_.end() || before.empty()) return;
    const std::size_t start = file->second.find(before);
    if (start == std::string::npos) return;
    file->second.replace(start, before.size(), new_text(call, edit));
  }
  plan_ = {.text = std::string(trim(files_[edit.path])),
           .seq = seq,
           .source = SessionPlan::Source::file,
           .path = edit.path};
}

}  // namespace annals::answers
