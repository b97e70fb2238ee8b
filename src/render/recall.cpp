// Hits, sessions and their events.
#include <fmt/core.h>

#include <algorithm>

#include "api/markdown.hpp"
#include "base/text.hpp"
#include "render/render.hpp"

namespace annals::render {
namespace {

constexpr std::size_t title_characters = 60;
constexpr std::size_t max_snippet_columns = 110;

// Lays a snippet's pieces out as indented lines, with each run of white space as one space.
class SnippetLines {
 public:
  explicit SnippetLines(const Style& style) : style_(&style) {}

  void add(std::string_view piece, bool is_match) {
    std::string text = safe(piece);
    std::ranges::replace_if(text, is_space, ' ');
    const std::vector<std::string_view> words = split(text, ' ');
    for (const std::string_view& word : words) {
      if (&word != words.data()) end_word();
      word_ += is_match ? style_->match(word) : std::string(word);
      word_width_ += count_characters(word);
    }
  }

  [[nodiscard]] std::string finish() {
    end_word();
    return text_ + "\n";
  }

 private:
  void end_word() {
    if (word_.empty()) return;
    const bool wraps = style_->columns != 0 && width_ > 1 &&
                       width_ + 1 + word_width_ > std::min(style_->columns, max_snippet_columns);
    text_ += (wraps ? "\n  " : " ") + word_;
    width_ = (wraps ? 1 : width_) + 1 + word_width_;
    word_.clear();
    word_width_ = 0;
  }

  const Style* style_;
  std::string text_ = " ";
  std::size_t width_ = 1;
  std::string word_;
  std::size_t word_width_ = 0;
};

std::string snippet_lines(const search::Snippet& snippet, const Style& style) {
  SnippetLines lines(style);
  std::size_t done = 0;
  for (const Span highlight : snippet.highlights) {
    lines.add(Span{done, highlight.begin}.in(snippet.text), false);
    lines.add(highlight.in(snippet.text), true);
    done = highlight.end;
  }
  lines.add(std::string_view(snippet.text).substr(done), false);
  return lines.finish();
}

std::string hit_heading(const search::Hit& hit, const api::SessionView& view, const Style& style) {
  const history::Session& session = view.session;
  const std::string place = fmt::format("{} #{}", safe_line(view.short_id), hit.seq);
  const std::string label = safe_line(
      api::label_of({.event = {.kind = hit.kind, .tool = hit.tool, .failed = hit.failed}}));
  std::string about =
      fmt::format("{} · {}", safe_line(session.info.host), search::short_time(hit.time));
  if (style.shows_workspaces) about += " · " + safe_line(file_name(session.workspace_path));

  const std::size_t used = count_characters(place + label + about) + 7;
  const std::size_t room =
      style.columns == 0 ? title_characters : style.columns - std::min(style.columns, used);
  if (room > 10 && !session.title().empty()) {
    about += " · " + safe_line(session.title(), std::min(room, title_characters));
  }
  return fmt::format("{}  {}  {}\n", style.name(place),
                     hit.failed ? style.bad(label) : style.bold(label), style.dim(about));
}

std::string search_summary(const api::SearchAnswer& answer) {
  const search::SearchResult& result = answer.result;
  const search::Findings& findings = result.findings;
  std::string summary = fmt::format(
      "{}{} ({} search, {} of {} checked",
      findings.hits.empty() ? "No hits" : counted(std::ssize(findings.hits), "hit"),
      findings.hits.empty() && !answer.is_complete() ? ", but this is inconclusive" : "",
      api::name_of(result.mode), with_commas(findings.sessions_checked),
      counted(result.sessions_in_all, "session"));
  if (findings.stopped == StopReason::deadline) summary += "; stopped at the deadline";
  if (findings.stopped == StopReason::cancelled) summary += "; cancelled";
  return summary + ").\n";
}

std::string session_heading(const api::SessionView& view, const Style& style) {
  const history::Session& session = view.session;
  std::string text = fmt::format(
      "{}\n{}  {}\n{}\n", style.bold(safe_line(session.title(), 80)),
      style.name(safe_line(session.info.id)),
      style.dim(fmt::format("{} · {} to {} UTC · {}", safe_line(session.info.host),
                            search::short_time(session.started), search::short_time(session.ended),
                            counted(session.events, "event"))),
      style.dim(safe_line(session.workspace_path)));
  if (!session.info.parent.empty()) {
    text += fmt::format("{} of {}\n", session.info.is_subagent ? "Subagent" : "Fork",
                        safe_line(session.info.parent));
  }
  if (!view.resume.empty()) text += fmt::format("Resume: {}\n", safe_line(view.resume));
  return text;
}

std::string event_lines(const search::ShownEvent& shown, bool is_target, const Style& style) {
  const std::string label = safe_line(api::label_of(shown));
  const std::string number = fmt::format("#{}", shown.seq);
  std::string text = fmt::format(
      "\n{}  {}  {}{}\n", is_target ? style.match(number) : style.name(number),
      shown.event.failed ? style.bad(label) : style.bold(label),
      style.dim(search::short_time(shown.event.time)), is_target ? style.match("  ◀") : "");
  // Indented, so that an event's text cannot pass for the heading of another.
  std::string body = safe(shown.event.text, shown.max_characters);
  body.erase(body.find_last_not_of('\n') + 1);
  for (const std::string_view line : split(body, '\n')) {
    text.append(line.empty() ? "" : "  ").append(line).append("\n");
  }
  return text;
}

}  // namespace

std::string coverage_notes(const api::Coverage& coverage) {
  std::string notes;
  if (coverage.logs_left > 0) {
    notes += fmt::format("Incomplete: {} not imported yet.\n",
                         counted(coverage.logs_left, "changed log"));
  }
  if (!coverage.damaged.empty()) {
    constexpr std::size_t most_named = 10;
    std::vector<std::string> ids;
    for (const history::Loss& loss :
         std::span(coverage.damaged).first(std::min(coverage.damaged.size(), most_named)))
      ids.push_back(loss.id);
    notes += fmt::format("Incomplete: skipped the damaged events of {}: {}{}\n",
                         counted(std::ssize(coverage.damaged), "session"), join(ids, ", "),
                         ids.size() < coverage.damaged.size() ? ", …" : "");
  }
  if (coverage.other_workspaces.value_or(0) > 0) {
    notes += fmt::format("There is history in {}; add --all-workspaces to look there too.\n",
                         counted(coverage.other_workspaces.value_or(0), "other workspace"));
  }
  return notes;
}

Page page_of(const api::SearchAnswer& answer, const Style& style) {
  Page page{.notes = search_summary(answer) + coverage_notes(answer.coverage)};
  const std::vector<search::Hit>& hits = answer.result.findings.hits;
  for (const search::Hit& hit : hits) {
    page.result += hit_heading(hit, answer.sessions.at(hit.session), style) +
                   snippet_lines(hit.snippet, style) + "\n";
  }
  if (!hits.empty()) {
    page.notes +=
        fmt::format("Read one: {} show {} --around {}\n", style.program,
                    shell_quoted(answer.sessions.at(hits[0].session).short_id), hits[0].seq);
  } else if (answer.result.sessions_in_all == 0 && answer.coverage.other_workspaces == 0 &&
             answer.is_complete()) {
    page.notes += fmt::format("{} doctor shows where logs are looked for.\n", style.program);
  }
  if (!answer.result.next_page.empty())
    page.notes += fmt::format("More: add --page {}\n", answer.result.next_page);
  return page;
}

Page page_of(const api::ShowAnswer& answer, const Style& style) {
  Page page{.notes = coverage_notes(answer.coverage)};
  if (!answer.written_to.empty()) {
    page.notes += fmt::format("Wrote {}\n", answer.written_to);
    return page;
  }
  if (const auto* outline = std::get_if<search::Outline>(&answer.content)) {
    page.result = safe(outline->text);
    if (outline->text.empty()) page.notes += "Nothing in this session was compacted.\n";
    if (!answer.session.resume.empty())
      page.notes += fmt::format("Resume: {}\n", answer.session.resume);
    return page;
  }
  const auto& excerpt = std::get<search::Excerpt>(answer.content);
  page.result = session_heading(answer.session, style);
  for (const search::ShownEvent& shown : excerpt.events) {
    page.result += event_lines(shown, shown.seq == answer.target, style);
  }
  if (excerpt.omitted > 0) {
    page.result += fmt::format("\n[{} left out; --budget, --around or --outline shows more]\n",
                               counted(excerpt.omitted, "event"));
  }
  return page;
}

std::string session_table(const std::vector<api::SessionView>& sessions, const Style& style) {
  std::vector<std::vector<std::string>> rows{
      {"SESSION", "HOST", "LAST ACTIVE (UTC)", "PROMPTS", "TOOLS", "TOKENS", "WORKSPACE", "TITLE"}};
  for (const auto& [session, short_id, tokens, resume] : sessions) {
    rows.push_back({short_id, session.info.host, search::short_time(session.ended),
                    with_commas(session.prompts), with_commas(session.tool_calls),
                    rounded(tokens.total()), std::string(file_name(session.workspace_path)),
                    (session.info.is_subagent ? "↳ " : "") + session.title()});
  }
  if (!style.shows_workspaces) {
    for (std::vector<std::string>& cells : rows) cells.erase(cells.end() - 2);
  }
  return sessions.empty() ? "" : table(rows, "lllrrrll", style);
}

Page page_of(const api::SessionList& list, const Style& style) {
  Page page{session_table(list.sessions, style), list.total == 0 ? "No sessions.\n" : ""};
  if (std::ssize(list.sessions) < list.total) {
    page.notes += fmt::format("{} of {}; --limit shows more.\n", list.sessions.size(),
                              counted(list.total, "session"));
  }
  page.notes += coverage_notes(list.coverage);
  return page;
}

}  // namespace annals::render
