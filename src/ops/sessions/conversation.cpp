#include "ops/sessions/conversation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/local_time.hpp"
#include "base/text.hpp"
#include "events/requests.hpp"
#include "ops/output/layout.hpp"
#include "ops/output/prose.hpp"
#include "ops/sessions/event.hpp"
#include "ops/sessions/folded_call.hpp"
#include "search/outline.hpp"

namespace annals::ops {
namespace {

// Hosts also put their reminders after what the person typed.
std::string_view typed_part(std::string_view prompt) {
  const std::string_view text = without_preamble(prompt);
  for (std::size_t at = text.find("\n<"); at != std::string_view::npos;
       at = text.find("\n<", at + 1)) {
    if (without_preamble(text.substr(at)).empty()) return text.substr(0, at);
  }
  return text;
}

// "2 of 5 done: Write the tests"
std::string todo_progress(std::string_view list) {
  const std::vector<std::string_view> items = split(trim(list), '\n');
  const auto is_marked = [](std::string_view mark) {
    return [mark](std::string_view item) { return item.starts_with(mark); };
  };
  std::string text =
      fmt::format("{} of {} done", std::ranges::count_if(items, is_marked("[x]")), items.size());
  const auto present = std::ranges::find_if(items, is_marked("[~]"));
  return present == items.end() ? text : fmt::format("{}:{}", text, present->substr(3));
}

class ConversationWriter {
 public:
  ConversationWriter(const history::Session& session, const Style& style)
      : session_(&session),
        style_(&style),
        gutter_(std::to_string(session.events).size() + 3, ' ') {}

  void add_folded(const search::ShownEvent& shown, bool is_target) {
    const Event& event = shown.event;
    switch (event.kind) {
      case EventKind::prompt:
        add_prompt(shown, is_target);
        return;
      case EventKind::reply:
        add_reply(shown, is_target);
        return;
      case EventKind::tool_call:
        if (event.tool_kind != ToolKind::todo || shown.has_failed_result) add_call(shown, false);
        return;
      case EventKind::tool_result:
        if (event.failed) add_aside(shown, "failed", failure_line(event));
        return;
      case EventKind::reasoning:
        add_aside(shown, "thought", event.text);
        return;
      case EventKind::todo:
        if (!event.amends) add_aside(shown, "todo", todo_progress(event.text));
        return;
      case EventKind::compaction:
        add_aside(shown, "compaction", "what came before was summarised");
        return;
      case EventKind::notice:
        add_notice(shown);
        return;
      case EventKind::model_call:
        return;
    }
  }

  void add_whole(const search::ShownEvent& shown, bool is_target) {
    const Event& event = shown.event;
    if (event.kind == EventKind::prompt || event.kind == EventKind::reply) {
      add_folded(shown, is_target);
      return;
    }
    if (!event.edits.empty()) {
      add_call(shown, is_target);
      return;
    }
    begin_block();
    const std::string label = safe_line(label_of(shown));
    text_ += wrapped(number(shown, is_target),
                     event.failed ? style_->bad(label) : style_->bold(label), *style_);
    std::string body = safe(event.text, shown.max_characters);
    body.erase(body.find_last_not_of('\n') + 1);
    for (const std::string_view line : split(body, '\n'))
      text_ += line.empty() ? "\n" : wrapped(gutter_, line, *style_);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  [[nodiscard]] std::string number(const search::ShownEvent& shown, bool is_target) const {
    const std::string label =
        fmt::format("{:{}}", fmt::format("#{}{}", shown.seq, is_target ? "▶" : ""), gutter_.size());
    return is_target ? style_->match(label) : style_->dim(label);
  }

  // Blocks stand apart, and the single lines between them stand together.
  void begin_block() {
    text_ += "\n";
    is_after_block_ = true;
  }

  void begin_line() {
    if (std::exchange(is_after_block_, false)) text_ += "\n";
  }

  void add_speaker(std::string_view margin, std::string_view name, Time time) {
    text_ += fmt::format("{}{}  {}\n", margin, name, style_->dim(short_time(time)));
  }

  void add_prompt(const search::ShownEvent& shown, bool is_target) {
    // A search may have matched the boilerplate.
    const std::string_view typed = is_target ? shown.event.text : typed_part(shown.event.text);
    if (trim(typed).empty()) {
      add_aside(shown, "prompt", "(nothing was typed)");
      return;
    }
    begin_block();
    add_speaker(number(shown, is_target),
                style_->match(session_->info.is_subagent ? "Parent" : "You"), shown.event.time);
    text_ += prose_lines(gutter_, typed, *style_);
    is_agent_named_ = false;
  }

  void add_reply(const search::ShownEvent& shown, bool is_target) {
    begin_block();
    std::string margin = number(shown, is_target);
    if (!std::exchange(is_agent_named_, true))
      add_speaker(std::exchange(margin, gutter_), style_->bold(safe_line(session_->info.host)),
                  shown.event.time);
    text_ += prose_lines(margin, shown.event.text, *style_);
  }

  void add_call(const search::ShownEvent& shown, bool is_target) {
    begin_line();
    text_ += folded_call(number(shown, is_target), shown, *session_, is_target, *style_);
  }

  void add_notice(const search::ShownEvent& shown) {
    const Event& event = shown.event;
    const bool is_for_model = trim(event.text).starts_with('<');
    if (!event.edits.empty()) {
      add_call(shown, false);
    } else if (event.failed || !is_for_model) {
      add_aside(shown, event.failed ? "error" : "notice", event.text);
    }
  }

  void add_aside(const search::ShownEvent& shown, std::string_view label, std::string_view about) {
    if (trim(about).empty() && !shown.event.failed) return;
    begin_line();
    const std::size_t room =
        std::max(style_->columns, gutter_.size() + min_last_column) - gutter_.size();
    const std::string line =
        cut_to_width(fmt::format("  {}: {}", label, safe_line(about, room)), room);
    text_ += number(shown, false) + (shown.event.failed ? style_->bad(line) : style_->dim(line));
    text_ += "\n";
  }

  const history::Session* session_;
  const Style* style_;
  std::string gutter_;  // Blank, and as wide as the events' numbers.
  std::string text_;
  bool is_after_block_ = true;
  bool is_agent_named_ = false;  // Since the last prompt.
};

}  // namespace

std::string conversation_text(const history::Session& session,
                              std::span<const search::ShownEvent> events, const Unfolded& unfolded,
                              const Style& style) {
  ConversationWriter writer(session, style);
  for (const search::ShownEvent& shown : events) {
    const EventKind kind = shown.event.kind;
    const bool is_target = shown.seq == unfolded.target;
    const bool is_failure_of_target = shown.partner == unfolded.target && shown.event.failed;
    const bool is_named =
        kind != EventKind::tool_call && std::ranges::count(unfolded.kinds, kind) > 0;
    if (is_target || is_failure_of_target || is_named) {
      writer.add_whole(shown, is_target);
    } else {
      writer.add_folded(shown, false);
    }
  }
  return writer.text();
}

}  // namespace annals::ops
