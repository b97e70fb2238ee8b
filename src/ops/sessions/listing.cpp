#include "ops/sessions/listing.hpp"

#include <fmt/core.h>

#include "base/local_time.hpp"
#include "base/text.hpp"
#include "ops/output/layout.hpp"
#include "ops/sessions/event.hpp"

namespace annals::ops {

std::string session_heading(const SessionView& view, const Style& style) {
  const history::Session& session = view.session;
  const std::string id = style.name(safe_line(session.info.id));
  const std::string about = style.dim(
      fmt::format("{} · {} to {} · {}", safe_line(session.info.host), short_time(session.started),
                  short_time(session.ended), counted(session.events, "event")));
  const bool is_narrow = style.wraps && display_width(id + "  " + about) > style.columns;
  std::string place = safe_line(session.workspace_path);
  if (style.wraps && !session.info.branch.empty()) place += " · " + safe_line(session.info.branch);
  std::string text = wrapped("", style.bold(safe_line(session.title(), 80)), style) + id +
                     (is_narrow ? "\n" : "  ") + wrapped("", about, style) +
                     wrapped("", style.dim(place), style);
  if (!session.info.parent.empty()) {
    text += fmt::format("{} of {}\n", session.info.is_subagent ? "Subagent" : "Fork",
                        safe_line(session.info.parent));
  }
  if (!view.resume.empty()) text += fmt::format("Resume: {}\n", safe_line(view.resume));
  return text;
}

std::string event_lines(const search::ShownEvent& shown, bool is_target, const Style& style) {
  const std::string label = safe_line(label_of(shown));
  const std::string number = fmt::format("#{}", shown.seq);
  const std::string text =
      fmt::format("\n{}  {}  {}{}\n", is_target ? style.match(number) : style.name(number),
                  shown.event.failed ? style.bad(label) : style.bold(label),
                  style.dim(short_time(shown.event.time)), is_target ? style.match("  ◀") : "");
  // Indented, so that an event's text cannot pass for the heading of another.
  std::string body = safe(shown.event.text, shown.max_characters);
  body.erase(body.find_last_not_of('\n') + 1);
  return text + indented_lines(body);
}

}  // namespace annals::ops
