// `annals fix`
#include <fmt/core.h>

#include <array>

#include "answers/fixes.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "history/redaction.hpp"
#include "ops/answers/sections.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/json.hpp"
#include "ops/sessions/session_view.hpp"

namespace annals::ops {
namespace {

constexpr std::int64_t usual_fixes = 3;

struct FixArguments {
  std::vector<std::string> error;
  std::optional<std::int64_t> limit;
};

constexpr auto fix_parameters = parameters_of<FixArguments>(
    positional<&FixArguments::error>("error", "ERROR_TEXT", "the message, or a tool's whole output",
                                     Use::one_or_more),
    option<&FixArguments::limit>("limit", "N", "at most this many (default 3)"));

struct FixAnswer {
  std::string error;  // The line that was looked for.
  std::vector<answers::Fix> fixes;
  std::vector<SessionView> sessions;  // One a fix.
  bool was_stopped = false;
  Coverage coverage;
  bool stays_whole = false;  // The caller chose its size.
};

FixAnswer run_fix(Context& context, const FixArguments& arguments) {
  // What is stored was redacted too.
  std::string text = valid_utf8(join(arguments.error, " "));
  history::redactor_for(context.caller.config(), context.caller.root()).apply(text);
  const history::ErrorLine error = history::main_error_in(text);
  if (error.words.empty())
    throw Error(ErrorCode::bad_input, "no line of that names a fault in words",
                "give the error's message");
  context.importer.catch_up();
  history::Store& store = context.stores.history();
  const db::Transaction snapshot = store.db().snapshot();
  const answers::FixRequest request{
      .scope = context.stores.scope(),
      .error = error,
      .limit = static_cast<std::size_t>(arguments.limit.value_or(usual_fixes)),
      .stop = context.caller.stop()};
  FixAnswer answer{.error = error.text,
                   .fixes = answers::find_fixes(store, request),
                   .stays_whole = arguments.limit.has_value()};
  for (const answers::Fix& fix : answer.fixes)
    answer.sessions.push_back(view_of(context, fix.session));
  answer.was_stopped = context.caller.stop().requested();
  answer.coverage = coverage_of(context, answer.fixes.empty());
  return answer;
}

Json to_json(const FixAnswer& answer) {
  Json fixes = Json::array();
  for (const answers::Fix& fix : answer.fixes) {
    fixes.push_back({{"session", fix.session.info.id},
                     {"host", fix.session.info.host},
                     {"time", time_json(fix.time)},
                     {"command", stored(fix.command)},
                     {"failed_seq", fix.failed_seq},
                     {"passed_seq", fix.passed_seq},
                     {"commands", fix.commands},
                     {"files", fix.files}});
  }
  return {{"error_line", answer.error},
          {"fixes", fixes},
          {"complete", !answer.was_stopped && answer.coverage.logs_left == 0}};
}

TextOutput to_text(const FixAnswer& answer, const Style& style) {
  TextOutput output{.notes = coverage_notes(answer.coverage)};
  for (std::size_t at = 0; at < answer.fixes.size(); ++at) {
    const answers::Fix& fix = answer.fixes[at];
    output.result += fmt::format("{}{}\n  {}  {}\n", at > 0 ? "\n" : "",
                                 place_line(answer.sessions[at], fix.failed_seq, fix.time, style),
                                 style.bad("failed"), safe_line(fix.command, 200));
    for (const std::string& path : fix.files)
      output.result += fmt::format("  edited  {}\n", safe_line(path, 200));
    for (const std::string& command : fix.commands)
      output.result += fmt::format("  ran     {}\n", safe_line(command, 200));
    output.result += fmt::format("  {}  at #{}{}\n", style.bold("passed"), fix.passed_seq,
                                 fix.has_steps() ? "" : ", on a plain retry");
  }
  if (answer.was_stopped) output.notes += "Time ran out before every failure was looked at.\n";
  output.notes +=
      answer.fixes.empty()
          ? fmt::format("No command that failed with \"{}\" passed later.\n", answer.error)
          : fmt::format("Read one: {} show {} --around {}\n", style.program,
                        shell_quoted(answer.sessions.front().short_id),
                        answer.fixes.front().failed_seq);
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
