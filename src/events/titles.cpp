#include "events/titles.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <utility>

#include "base/text.hpp"
#include "events/requests.hpp"

namespace annals {
namespace {

constexpr std::size_t title_characters = 100;
constexpr std::string_view notice_label = "(no prompt) ";
constexpr std::string_view reply_label = "(reply) ";

// From the worst source to the best.
enum class TitleSource : std::uint8_t {
  nothing,
  notice,
  idle_prompt,  // "hi", "9".
  reply,
  chore,    // "commit this".
  command,  // "/review", which the next request may explain.
  request,
};

// Only the title is stored, so its source is told from its text.
TitleSource source_of_title(std::string_view title) {
  if (title.empty()) return TitleSource::nothing;
  if (title.starts_with(notice_label)) return TitleSource::notice;
  if (title.starts_with(reply_label)) return TitleSource::reply;
  if (is_bare_command(title)) return TitleSource::command;
  if (is_chore(title)) return TitleSource::chore;
  return gist_of(title).empty() ? TitleSource::idle_prompt : TitleSource::request;
}

std::string title_from(const Event& event) {
  const std::string gist = gist_of(event.text);
  if (event.kind == EventKind::prompt)
    return one_line(gist.empty() ? without_preamble(event.text) : gist, title_characters);
  if (gist.empty()) return {};
  const std::string_view label = event.kind == EventKind::reply ? reply_label : notice_label;
  return one_line(fmt::format("{}{}", label, gist), title_characters);
}

}  // namespace

void improve_title(std::string& title, const Event& event) {
  const bool may_name = event.kind == EventKind::prompt || event.kind == EventKind::reply ||
                        (event.kind == EventKind::notice && title.empty());
  if (!may_name) return;
  const TitleSource present = source_of_title(title);
  if (present == TitleSource::request) return;

  std::string offered = title_from(event);
  if (source_of_title(offered) <= present) return;
  title = present == TitleSource::command
              ? one_line(fmt::format("{} · {}", title, offered), title_characters)
              : std::move(offered);
}

bool is_final_title(std::string_view title) {
  return source_of_title(title) == TitleSource::request;
}

bool is_placeholder_title(std::string_view title) {
  const std::string lower = to_lower(trim(title));
  return is_one_of(lower, {"", "untitled", "new chat", "new session", "new conversation",
                           "new task", "cli session"}) ||
         starts_with_one_of(
             lower, {"new session - 2", "child session - 2", "implement the following plan"});
}

}  // namespace annals
