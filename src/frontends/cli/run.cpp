#include "frontends/cli/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "agent/hook_records.hpp"
#include "agent/identity.hpp"
#include "base/text.hpp"
#include "frontends/cli/command_line.hpp"
#include "frontends/cli/help.hpp"
#include "frontends/cli/terminal.hpp"
#include "render/render.hpp"

namespace annals::cli {
namespace {

using redact::Destination;
using render::safe;

Destination destination_of(const api::Arguments& arguments, const Environment& environment) {
  if (arguments.has("json")) return Destination::program;
  const bool is_for_model = arguments.has("for-model") ||
                            (agent::is_run_by_agent(environment) && !is_terminal(Stream::output));
  return is_for_model ? Destination::model : Destination::terminal;
}

api::Caller caller_for(const api::Arguments& arguments, const Environment& environment) {
  api::Caller caller{.environment = environment,
                     .stop = stop_on_interrupt(),
                     .destination = destination_of(arguments, environment),
                     .warn = [](const std::string& message) {
                       print_message("warning: " + safe(message) + "\n");
                     }};
  caller.is_person = caller.destination == Destination::terminal && is_terminal(Stream::output);
  caller.is_at_terminal = (is_terminal(Stream::input) || is_terminal(Stream::error)) &&
                          !agent::is_run_by_agent(environment);
  if (is_terminal(Stream::error)) {
    caller.show_progress =
        std::bind_front(&ProgressBar::show, ProgressBar("Importing", render::byte_size));
    caller.show_sending =
        std::bind_front(&ProgressBar::show, ProgressBar("Sending sessions", with_commas));
  }
  if (is_terminal(Stream::input)) caller.ask = ask;
  if (!arguments.has("json")) caller.stream = print_result;
  return caller;
}

void print_page(const api::Result& result, const api::Arguments& arguments,
                const api::Caller& caller) {
  Style style = caller.is_person ? style_for(Stream::output, caller.environment) : Style();
  style.shows_workspaces = arguments.has("all-workspaces");
  for (const char* flag : {"demo", "all-workspaces", "workspace", "store", "db"}) {
    if (!arguments.has(flag)) continue;
    const std::string value = flag == std::string_view("db")
                                  ? team::without_password(arguments.text(flag))
                                  : arguments.text(flag);
    style.program += fmt::format(" --{}{}", flag, value.empty() ? "" : " " + shell_quoted(value));
  }
  // What the caller asked for by number is not cut again, and a page must stay whole.
  const bool is_sized = arguments.has("budget") || arguments.has("limit") ||
                        api::is_of_board(result) || arguments.has("run") ||
                        std::holds_alternative<api::QueryAnswer>(result) ||
                        std::holds_alternative<api::BriefAnswer>(result);
  const render::Page page =
      render::page_for(result, style, caller.destination, is_sized ? SIZE_MAX : 0);
  print_result(page.result);
  flush_results();
  print_message(style_for(Stream::error, caller.environment).dim(safe(page.notes)));
}

bool needs_server(const api::Operation& operation, const api::Arguments& arguments,
                  const Environment& environment) try {
  return !operation.is_local && api::Context({environment}, arguments).uses_server();
} catch (const Error&) {
  return false;  // Whatever needs the broken setting reports it, in its own frontend's way.
}

int answer(const Invocation& invocation, std::span<char*> words, const Environment& environment,
           std::span<const Server> servers, const api::Network* network) {
  const api::Arguments& arguments = invocation.arguments;
  if (arguments.has("version")) {
    print_result(arguments.has("json") ? "{\"version\":\"" ANNALS_VERSION "\"}\n"
                                       : "annals " ANNALS_VERSION "\n");
    return 0;
  }
  if (invocation.operation == nullptr || arguments.has("help")) {
    print_result(help_for(invocation.operation, style_for(Stream::output, environment)));
    return 0;
  }
  const api::Operation& operation = *invocation.operation;
  const auto server = std::ranges::find(servers, operation.name, &Server::operation);
  if (network == nullptr && ((operation.run == nullptr && server == servers.end()) ||
                             needs_server(operation, arguments, environment)))
    api::hand_over_to_network({words.begin(), words.end()});
  if (server != servers.end())
    return server->serve(arguments, {.environment = environment, .network = network});
  api::Caller caller = caller_for(arguments, environment);
  caller.network = network;
  api::Context context(std::move(caller), arguments);
  if (operation.is_local) context.stay_local();
  if (operation.is_local && arguments.has("db") && arguments.text("db") != "local")
    context.caller().warn(
        fmt::format("{} works on this machine alone, and does not use --db", operation.name));
  const api::Result result = api::perform(operation, context, arguments);
  if (arguments.has("json")) {
    print_result(api::to_json(result) + "\n");
    flush_results();
  } else {
    print_page(result, arguments, context.caller());
  }
  return api::exit_status_of(result);
}

// Looks at the words themselves, as parsing may have failed before it reached the flag.
bool wants_json(std::span<char*> words) {
  for (const std::string_view word : words) {
    if (word == "--" || word == "--json") return word == "--json";
  }
  return false;
}

int report(Error error, const Invocation& invocation, std::span<char*> words,
           const Environment& environment) {
  const bool is_usage = error.code() == ErrorCode::usage;
  if (is_usage && error.hint().empty()) {
    const std::string name =
        invocation.operation != nullptr ? fmt::format(" {}", invocation.operation->name) : "";
    error = Error(error.code(), error.what(), fmt::format("annals{} --help has examples", name));
  }
  if (wants_json(words)) {
    std::puts(api::to_json(error).c_str());
  } else {
    const Style style = style_for(Stream::error, environment);
    print_message(fmt::format("{} {}\n", style.bad("error:"), safe(error.what())));
    if (!error.hint().empty())
      print_message(fmt::format("{}  {}\n", style.dim("hint:"), safe(error.hint())));
  }
  return is_usage ? 2 : 1;
}

}  // namespace

int run(std::span<char*> words, const Environment& environment, std::span<const Server> servers,
        const api::Network* network) {
  Invocation invocation;
  const auto fail = [&](const Error& error) {
    // A host takes a hook's failure for a veto.
    const bool is_hook = invocation.operation != nullptr
                             ? invocation.operation->name == "hook"
                             : std::ranges::find(words, std::string_view("hook")) != words.end();
    if (!is_hook) return report(error, invocation, words, environment);
    if (is_terminal(Stream::error)) report(error, invocation, {}, environment);
    if (!environment.get("HOME").empty())
      agent::record_hook_problem(api::Context({environment}, {}).store_folder(), "hook",
                                 error.what());
    return 0;
  };
  try {
    parse_command_line(words, invocation);
    return answer(invocation, words, environment, servers, network);
  } catch (const Error& error) {
    return fail(error);
  } catch (const std::exception& error) {
    return fail(Error(ErrorCode::internal, error.what()));
  }
}

}  // namespace annals::cli
