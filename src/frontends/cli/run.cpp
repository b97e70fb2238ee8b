#include "frontends/cli/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "agent/hook_records.hpp"
#include "agent/identity.hpp"
#include "base/local_time.hpp"
#include "base/os/input.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "frontends/cli/command_line.hpp"
#include "frontends/cli/help.hpp"
#include "frontends/cli/links.hpp"
#include "frontends/cli/pager.hpp"
#include "frontends/cli/terminal.hpp"
#include "ops/output/layout.hpp"

namespace annals::cli {
namespace {

using ops::safe;
using redact::Destination;

Destination destination_of(const ops::CommonArguments& options, const Environment& environment) {
  if (options.json) return Destination::program;
  const bool is_for_model =
      options.for_model || (agent::is_run_by_agent(environment) && !is_terminal(Stream::output));
  return is_for_model ? Destination::model : Destination::terminal;
}

ops::Client client_for(const ops::CommonArguments& options, const Environment& environment) {
  ops::Client client{.environment = environment,
                     .stop = stop_on_interrupt(),
                     .destination = destination_of(options, environment),
                     .warn = [](const std::string& message) {
                       print_message("warning: " + safe(message) + "\n");
                     }};
  client.is_person = client.destination == Destination::terminal && is_terminal(Stream::output);
  client.is_at_terminal = (is_terminal(Stream::input) || is_terminal(Stream::error)) &&
                          !agent::is_run_by_agent(environment);
  if (is_terminal(Stream::error)) {
    client.show_progress =
        std::bind_front(&ProgressBar::show, ProgressBar("Importing", ops::byte_size));
    client.show_embedding =
        std::bind_front(&ProgressBar::show, ProgressBar("Embedding blocks", with_commas));
    client.show_sending =
        std::bind_front(&ProgressBar::show, ProgressBar("Sending sessions", with_commas));
    client.show_installing =
        std::bind_front(&ProgressBar::show, ProgressBar("Installing", ops::byte_size));
  }
  if (is_terminal(Stream::input)) client.ask = ask;
  if (!is_terminal(Stream::input)) client.read_input = read_piped_json;
  if (is_terminal(Stream::input) && is_terminal(Stream::error)) {
    client.read_line = read_line;
    client.prompt_style = style_for(Stream::error, environment);
    client.prompt_style.shows_workspaces = options.all_workspaces;
  }
  client.stream = print_result;
  return client;
}

// Those that a suggested command must repeat to look at the same history.
std::string flags_to_repeat(const ops::CommonArguments& options) {
  std::string flags;
  if (options.demo) flags += " --demo";
  if (options.all_workspaces) flags += " --all-workspaces";
  if (options.workspace) flags += " --workspace " + shell_quoted(*options.workspace);
  if (options.store) flags += " --store " + shell_quoted(*options.store);
  if (options.timezone) flags += " --timezone " + shell_quoted(*options.timezone);
  if (options.db) flags += " --db " + shell_quoted(team::without_password(*options.db));
  return flags;
}

ops::TextOutput text_of(const ops::Result& result, ops::Caller& caller) {
  const ops::Client& client = caller.client();
  Style style = client.is_person ? style_for(Stream::output, client.environment) : Style();
  style.shows_workspaces = caller.options().all_workspaces;
  style.program += flags_to_repeat(caller.options());
  if (client.is_person && !caller.options().demo && terminal_has_links(client.environment)) {
    style.linked_folder = caller.checkout();
    style.machine = machine_name();
  }
  return result.text(style, client.destination);
}

// An agent may give its shell a terminal, but cannot press a key.
bool wants_pager(const ops::CommonArguments& options, const Environment& environment) {
  return !options.no_pager && is_terminal(Stream::output) && !agent::is_run_by_agent(environment) &&
         destination_of(options, environment) == Destination::terminal;
}

// The notes wait for the pager to end, so that it neither covers them nor is drawn over.
void print_output(const ops::TextOutput& output, bool may_page, const Environment& environment) {
  const bool was_paged = may_page && !output.result.empty() &&
                         overflows_screen(output.result + output.notes) &&
                         show_in_pager(output.result, environment);
  if (!was_paged) print_result(output.result);
  flush_results();
  if (!output.notes.empty())
    print_message(style_for(Stream::error, environment).dim(safe(output.notes)));
}

// What is left to do once the stores are closed, as a reader or an agent may take hours.
struct Outcome {
  ops::TextOutput output;
  int exit_status = 0;
  std::optional<ops::Successor> successor;
};

Outcome outcome_of(const Invocation& invocation, const ops::CommonArguments& options,
                   const Environment& environment, const ops::Network* network) {
  const ops::Operation& operation = *invocation.operation;
  Outcome outcome;
  ops::Client client = client_for(options, environment);
  client.network = network;
  if (client.destination == Destination::terminal)
    client.hand_over = [&](ops::Successor successor) { outcome.successor = std::move(successor); };
  ops::Context context(std::move(client), options);
  if (operation.is_local) context.stores.stay_local();
  if (operation.is_local && options.db && *options.db != "local")
    context.caller.warn(
        fmt::format("{} works on this machine alone, and does not use --db", operation.name));
  const ops::Result result = ops::perform(operation, context, invocation.arguments);
  outcome.output = options.json ? ops::TextOutput{.result = result.json() + "\n"}
                                : text_of(result, context.caller);
  outcome.exit_status = result.exit_status();
  return outcome;
}

bool needs_server(const ops::Operation& operation, const ops::CommonArguments& options,
                  const Environment& environment) try {
  return !operation.is_local && ops::Context({environment}, options).stores.uses_server();
} catch (const Error&) {
  return false;  // Whatever needs the broken setting reports it, in its own frontend's way.
}

int answer(const Invocation& invocation, std::span<char*> words, const Environment& environment,
           std::span<const Server> servers, const ops::Network* network) {
  const ops::RawArguments& arguments = invocation.arguments;
  const ops::CommonArguments options = ops::common_arguments_in(arguments);
  if (options.timezone) use_time_zone(*options.timezone);
  if (options.version) {
    print_result(options.json ? "{\"version\":\"" ANNALS_VERSION "\"}\n"
                              : "annals " ANNALS_VERSION "\n");
    return 0;
  }
  if (invocation.operation == nullptr || options.help) {
    print_output({.result = help_for(invocation.operation, style_for(Stream::output, environment))},
                 wants_pager(options, environment), environment);
    return 0;
  }
  const ops::Operation& operation = *invocation.operation;
  const auto server = std::ranges::find(servers, operation.name, &Server::operation);
  const bool lacks_frontend = operation.starts_frontend() && server == servers.end();
  if (network == nullptr && (lacks_frontend || operation.needs_shared_libraries ||
                             needs_server(operation, options, environment)))
    ops::hand_over_to_network({words.begin(), words.end()});
  if (server != servers.end()) {
    // The path is kept from now, as an upgrade may replace the file while the server runs.
    std::ignore = path_of_this_program();
    return server->serve(arguments, {.environment = environment, .network = network});
  }
  const Outcome outcome = outcome_of(invocation, options, environment, network);
  print_output(outcome.output, operation.may_be_paged() && wants_pager(options, environment),
               environment);
  if (outcome.successor) hand_terminal_to(*outcome.successor);
  return outcome.exit_status;
}

// Looks at the words themselves, as parsing may have failed before it reached the flag.
bool wants_json(std::span<char*> words) {
  for (const std::string_view word : words) {
    if (word == "--" || word == "--json") return word == "--json";
  }
  return false;
}

// A command stays on one line, to be copied, and text that has lines of its own keeps them.
std::string labelled(const std::string& label, std::string_view text, const Style& style) {
  const bool keeps_lines = contains(text, "annals ") || contains(text, "\n");
  return ops::wrapped(label, safe(text), keeps_lines ? Style() : style);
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
    std::puts(ops::error_json(error).c_str());
  } else {
    const Style style = style_for(Stream::error, environment);
    print_message(labelled(style.bad("error:") + " ", error.what(), style));
    if (!error.hint().empty())
      print_message(labelled(style.dim("hint:") + "  ", error.hint(), style));
  }
  return is_usage ? 2 : 1;
}

}  // namespace

int run(std::span<char*> words, const Environment& environment, std::span<const Server> servers,
        const ops::Network* network) {
  Invocation invocation;
  const auto fail = [&](const Error& error) {
    // A host takes a hook's failure for a veto.
    const bool is_hook = invocation.operation != nullptr
                             ? invocation.operation->name == "hook"
                             : std::ranges::find(words, std::string_view("hook")) != words.end();
    if (!is_hook) return report(error, invocation, words, environment);
    if (is_terminal(Stream::error)) report(error, invocation, {}, environment);
    if (!environment.get("HOME").empty())
      agent::record_hook_problem(ops::Caller({environment}, {}).store_folder(), "hook",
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
