// `annals fix`
#include <fmt/core.h>

#include <array>
#include <span>

#include "answers/fixes.hpp"
#include "base/diff.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "history/redaction.hpp"
#include "ops/answers/sections.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/output/layout.hpp"
#include "ops/sessions/session_view.hpp"

namespace annals::ops {
namespace {

constexpr std::int64_t usual_fixes = 3;
constexpr std::size_t files_shown = 6;
constexpr std::size_t lines_a_side = 5;

struct FixArguments {
  std::vector<std::string> error;
  std::optional<std::int64_t> limit;
};

constexpr auto fix_parameters = parameters_of<FixArguments>(
    positional<&FixArguments::error>("error", "ERROR_TEXT", "the message, or a tool's whole output",
                                     Use::one_or_more),
    option<&FixArguments::limit>("limit", "N", "at most this many (default 3)"));

struct FixAnswer {
  answers::FixReport report;
  std::string error;                  // The line that was looked for, or else the likeliest.
  std::vector<SessionView> sessions;  // One a fix or, with none, one a sighting.
  bool was_stopped = false;
  Coverage coverage;
  bool stays_whole = false;  // The caller chose its size.
};

FixAnswer run_fix(Context& context, const FixArguments& arguments) {
  // What is stored was redacted too.
  std::string text = valid_utf8(join(arguments.error, " "));
  history::redactor_for(context.caller.config(), context.caller.root()).apply(text);
  std::vector<history::ErrorLine> errors = history::errors_in(text);
  const history::ErrorLine likeliest = errors.empty() ? history::main_error_in(text) : errors[0];
  if (likeliest.words.empty())
    throw Error(ErrorCode::bad_input, "that text holds no error message in words",
                "give the line that says what went wrong, or the tool's whole output");
  context.importer.catch_up();
  history::Store& store = context.stores.history();
  const db::Transaction snapshot = store.db().snapshot();
  answers::FixRequest request{
      .scope = context.stores.scope(),
      .errors = std::move(errors),
      .limit = static_cast<std::size_t>(arguments.limit.value_or(usual_fixes)),
      .stop = context.caller.stop()};
  FixAnswer answer{.report = answers::find_fixes(store, request),
                   .stays_whole = arguments.limit.has_value()};
  answer.error = answer.report.matched.value_or(likeliest).text;
  for (const answers::Fix& fix : answer.report.fixes)
    answer.sessions.push_back(view_of(context, fix.failure.session));
  for (const answers::Sighting& sighting : answer.report.seen)
    answer.sessions.push_back(view_of(context, sighting.session));
  answer.was_stopped = context.caller.stop().requested();
  answer.coverage = coverage_of(context, answer.sessions.empty(), [&](const Stop& stop) {
    request.scope = history::Scope::everything();
    request.stop = stop;
    const answers::FixReport elsewhere = answers::find_fixes(store, request);
    return !elsewhere.fixes.empty() || !elsewhere.seen.empty();
  });
  return answer;
}

Json sighting_json(const answers::Sighting& sighting) {
  Json json{{"session", sighting.session.info.id},
            {"host", sighting.session.info.host},
            {"time", time_json(sighting.time)},
            {"command", stored(sighting.command)},
            {"failed_seq", sighting.seq}};
  if (!sighting.near_match.empty()) json["near_match"] = stored(sighting.near_match);
  return json;
}

Json fix_json(const answers::Fix& fix) {
  Json edits = Json::array();
  for (const answers::FixEdit& edit : fix.edits) {
    edits.push_back(
        {{"path", stored(edit.path)}, {"old", stored(edit.before)}, {"new", stored(edit.after)}});
  }
  Json json = sighting_json(fix.failure);
  json["passed_seq"] = fix.passed_seq;
  json["passed_command"] = stored(fix.passed_command);
  json["commands"] = fix.commands;
  json["files"] = fix.files;
  json["edits"] = edits;
  json["diagnosis"] = fix.diagnosis.empty() ? Json() : Json(stored(fix.diagnosis));
  return json;
}

Json to_json(const FixAnswer& answer) {
  return {{"error_line", stored(answer.error)},
          {"matched", answer.report.matched ? Json(stored(answer.error)) : Json()},
          {"fixes", json_array(answer.report.fixes, fix_json)},
          {"seen", json_array(answer.report.seen, sighting_json)},
          {"complete", !answer.was_stopped && answer.coverage.is_complete()}};
}

std::string sighting_text(const answers::Sighting& sighting, const SessionView& view,
                          const Style& style) {
  std::string text =
      fmt::format("\n{}\n", place_line(view, sighting.seq, sighting.time, style)) +
      wrapped("  " + style.bad("failed") + "  ", safe_line(sighting.command, 200), style);
  if (!sighting.near_match.empty())
    text += wrapped("  with    ", "a near match: " + safe_line(sighting.near_match), style);
  return text;
}

// The lines of one kind, each behind its sign.
std::string diff_side(const std::vector<DiffLine>& diff, DiffLine::Kind kind, const Style& style) {
  const auto painted = [&](std::string_view line) {
    return kind == DiffLine::Kind::removed ? style.bad(line) : style.good(line);
  };
  const std::string margin = "          " + painted(fmt::format("{} ", static_cast<char>(kind)));
  std::string side;
  std::size_t count = 0;
  for (const DiffLine& line : diff) {
    if (line.kind == kind && !trim(line.text).empty() && ++count <= lines_a_side)
      side += wrapped(margin, painted(safe_line(line.text, 120)), style);
  }
  if (count > lines_a_side) side += fmt::format("{}… {} more\n", margin, count - lines_a_side);
  return side;
}

// Lines that were only indented would crowd out the rest, so they show only if there is no more.
std::string edit_text(const answers::FixEdit& edit, const Style& style) {
  const std::vector<std::string_view> before = answers::lines_not_in(edit.before, "");
  const std::vector<std::string_view> after = answers::lines_not_in(edit.after, "");
  if (before == after)
    return "          only white space changed\n" +
           diff_side(diff_of(edit.before, edit.after), DiffLine::Kind::added, style);
  const std::vector<DiffLine> diff = aligned_lines(before, after);
  return diff_side(diff, DiffLine::Kind::removed, style) +
         diff_side(diff, DiffLine::Kind::added, style);
}

std::string steps_text(const answers::Fix& fix, const Style& style) {
  std::string text;
  if (!fix.diagnosis.empty()) text += wrapped("  said    ", safe_line(fix.diagnosis), style);
  for (const std::string& path :
       std::span(fix.files).first(std::min(fix.files.size(), files_shown))) {
    text += wrapped("  edited  ", style.link(safe_line(path, 200), path), style);
    for (const answers::FixEdit& edit : fix.edits) {
      if (edit.path == path) text += edit_text(edit, style);
    }
  }
  if (fix.files.size() > files_shown)
    text += fmt::format("  edited  {} more\n", fix.files.size() - files_shown);
  for (const std::string& command : fix.commands)
    text += wrapped("  ran     ", safe_line(command, 200), style);
  std::string passed = fmt::format("at #{}", fix.passed_seq);
  const bool was_shown = !fix.commands.empty() && fix.commands.back() == fix.passed_command;
  if (fix.passed_command != fix.failure.command && !was_shown)
    passed += ", as " + safe_line(fix.passed_command, 200);
  if (!fix.has_steps())
    passed += fix.was_delegated ? ", after a subagent's work" : ", on a plain retry";
  return text + wrapped("  " + style.bold("passed") + "  ", passed, style);
}

TextOutput to_text(const FixAnswer& answer, const Style& style) {
  const auto& [matched, fixes, seen] = answer.report;
  TextOutput output{.notes = coverage_notes(answer.coverage)};
  if (answer.was_stopped) output.notes += "Time ran out before every failure was looked at.\n";
  const std::string error = safe_line(answer.error);
  if (answer.sessions.empty()) {
    output.notes +=
        matched
            ? fmt::format("No command failed with \"{}\".\n", error)
            : fmt::format(
                  "\"{}\" is too general to look up. Give the line that says what went wrong.\n",
                  error);
    return output;
  }
  output.result = wrapped(style.bold("matched") + "  ", error, style);
  if (fixes.empty()) output.result += "No fix is on record. It was seen here:\n";
  for (std::size_t at = 0; at < fixes.size(); ++at)
    output.result +=
        sighting_text(fixes[at].failure, answer.sessions[at], style) + steps_text(fixes[at], style);
  for (std::size_t at = 0; at < seen.size(); ++at)
    output.result += sighting_text(seen[at], answer.sessions[at], style);
  const answers::Sighting& first = fixes.empty() ? seen.front() : fixes.front().failure;
  output.notes += read_one_note(answer.sessions.front(), first.seq, style);
  return output;
}

constexpr std::array fix_tools{
    McpTool{.name = "fix",
            .description = "What was edited and run when this error was fixed before.",
            .parameters = "error workspace",
            .position = 50}};

}  // namespace

extern constinit const Operation fix_operation{
    .name = "fix",
    .summary = "Find how an error was fixed before",
    .examples =
        "fix \"Error: timeout exceeded when trying to connect\"\nfix -- \"$(npm test 2>&1)\"",
    .frontends = Frontends::all,
    .survives_damage = true,
    .handler = handler<run_fix, fix_parameters>,
    .tools = fix_tools,
};

}  // namespace annals::ops
