#include "ops/sessions/markdown.hpp"

#include <fmt/core.h>

#include "base/local_time.hpp"
#include "base/text.hpp"
#include "ops/output/text.hpp"
#include "ops/sessions/event.hpp"
#include "ops/sessions/session_view.hpp"
#include "redact/output.hpp"
#include "search/outline.hpp"

namespace annals::ops {
namespace {

std::string fenced(std::string_view text, std::size_t max_characters = 0) {
  return std::string(
             trim(redact::escape_for(text, redact::Destination::markdown, max_characters))) +
         "\n";
}

std::string inline_text(std::string_view text) {
  return with_backslashes(safe(one_line(text, 200)), "\\`*_[]<>&|~!$");
}

}  // namespace

std::string markdown_heading(const SessionView& view) {
  const history::Session& session = view.session;
  std::string text =
      fmt::format("# {}\n\n- Session: {} ({})\n- Workspace: {}\n- Time: {} to {} {}\n",
                  inline_text(session.title().empty() ? session.info.id : session.title()),
                  inline_text(session.info.id), inline_text(session.info.host),
                  inline_text(session.workspace_path), short_time(session.started),
                  short_time(session.ended), zone_at(session.ended));
  if (!view.resume.empty()) text += "- Resume: " + inline_text(view.resume) + "\n";
  return text;
}

std::string markdown_of(const search::ShownEvent& shown) {
  return fmt::format("\n{} {}. {}, {}\n\n{}", shown.event.kind == EventKind::prompt ? "##" : "###",
                     shown.seq, inline_text(label_of(shown)), short_time(shown.event.time),
                     fenced(shown.event.text, shown.max_characters));
}

std::string markdown_of(const search::Outline& outline) { return "\n" + fenced(outline.text); }

}  // namespace annals::ops
