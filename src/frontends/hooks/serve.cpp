#include "frontends/hooks/serve.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "agent/hook_records.hpp"
#include "base/os/input.hpp"
#include "base/text.hpp"
#include "ops/agents/commands.hpp"
#include "ops/agents/hook.hpp"
#include "setup/setup.hpp"

namespace annals::hooks {
namespace {

constexpr unsigned last_resort_seconds = 4;

// The other program reads the same input again.
[[noreturn]] void hand_over(const std::string& host, const ops::CommonArguments& options,
                            const std::string& input) {
  std::FILE* const copy = std::tmpfile();
  if (copy == nullptr || std::fwrite(input.data(), 1, input.size(), copy) != input.size() ||
      std::fseek(copy, 0, SEEK_SET) != 0 || dup2(fileno(copy), STDIN_FILENO) < 0)
    throw system_error("write", "a temporary file");
  std::vector<std::string> words{"hook", host};
  if (options.store) words.push_back("--store=" + *options.store);
  if (options.workspace) words.push_back("--workspace=" + *options.workspace);
  if (options.db) words.push_back("--db=" + *options.db);
  ops::hand_over_to_network(std::move(words));
}

std::string answer(const std::string& host, ops::CommonArguments options,
                   const ops::Client& client) {
  const std::string input = read_piped_json();
  if (is_one_of(to_lower(client.environment.get("ANNALS_HOOKS")), {"off", "0", "false"})) return {};
  const hosts::Host& sender = hosts::host_with_hooks(host);
  hosts::HookPayload payload = hosts::read_hook_payload(sender, input);
  const std::string event = payload.event;
  const hosts::Moment moment = payload.moment;
  if (event == setup::check_event) return "{}\n";
  if (moment == hosts::Moment::other || setup::is_redundant_plugin(client.environment)) return {};
  hosts::find_log(sender, payload, client.environment);
  if (!options.workspace && !payload.cwd.empty()) options.workspace = payload.cwd;
  options.timeout = ops::Duration{.ms = second_ms};
  ops::Context context(client, options);
  if (client.network == nullptr && ops::hook_needs_server(context, payload))
    hand_over(host, options, input);
  const agent::Advice advice = ops::run_hook(context, host, std::move(payload));
  return hosts::write_hook_reply(
      sender, {.event = event, .moment = moment, .text = advice.text, .denies = advice.denies});
}

}  // namespace

int serve(const ops::RawArguments& arguments, const ops::Client& program) {
  const Environment& environment = program.environment;
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // For a file system that does not answer.
  std::signal(SIGALRM, [](int /*signal*/) { _exit(0); });
  alarm(last_resort_seconds);

  const ops::CommonArguments options = ops::common_arguments_in(arguments);
  const std::string host = to_lower(ops::hook_parameters.parse(arguments).host);
  const auto record = [&](const std::string& problem) {
    if (environment.get("HOME").empty() && environment.get("ANNALS_HOME").empty() && !options.store)
      return;
    agent::record_hook_problem(ops::Caller({environment}, options).store_folder(), host, problem);
  };
  try {
    std::fputs(answer(host, options,
                      {.environment = environment, .warn = record, .network = program.network})
                   .c_str(),
               stdout);
  } catch (const std::exception& error) {
    record(error.what());
  }
  return 0;
}

}  // namespace annals::hooks
