#include "api/operations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "api/operation_rows.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "logs/hosts.hpp"

namespace annals::api {

std::span<const Operation* const> operations() {
  static constexpr std::array table{
      &search_operation,          &show_operation,   &sessions_operation,
      &usage_operation,           &index_operation,  &export_operation,
      &forget_operation,          &redact_operation, &workspace_list_operation,
      &workspace_merge_operation, &doctor_operation,
  };
  return table;
}

std::span<const Parameter> common_parameters() {
  static constexpr auto parameters = std::to_array<Parameter>({
      {"json", Type::flag, "", "print one JSON object"},
      {"workspace", Type::text, "DIR", "the project to work in (default: the current one)"},
      {"all-workspaces", Type::flag, "", "look in every project"},
      {"store", Type::text, "DIR", "the store's folder (or ANNALS_HOME)"},
      {"demo", Type::flag, "", "use the sample history instead of your own"},
      {"timeout", Type::duration, "TIME", "answer with what is known by then: 500ms, 8s"},
      {"for-model", Type::flag, "", "cap recalled text and mark it as history"},
      {"yes", Type::flag, "", "do not ask before changing the store"},
      {"help", Type::flag, "", "show help"},
      {"version", Type::flag, "", "show the version"},
  });
  return parameters;
}

history::SessionFilter session_filter(Context& context, const Arguments& arguments) {
  const std::string host = to_lower(arguments.text("host"));
  if (!host.empty() && logs::host_named(host) == nullptr) {
    std::vector<std::string> names = history::stored_hosts(context.store());
    for (const logs::Host& known : logs::hosts()) names.emplace_back(known.name);
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    if (!std::ranges::binary_search(names, host)) {
      throw Error(ErrorCode::usage, fmt::format("there is no host \"{}\"", host),
                  "the hosts are: " + join(names, ", "));
    }
  }
  return {.scope = context.scope(),
          .host = host,
          .since = arguments.start_time("since"),
          .until = arguments.end_time("until")};
}

SessionView view_of(history::Store& store, history::Session session) {
  SessionView view{.short_id = history::short_id(store, session),
                   .tokens = history::tokens_of(store, session.id)};
  const logs::SessionInfo& info = session.info;
  // A subagent is continued through the session that started it.
  const std::string& resumable = info.is_subagent ? info.parent : info.id;
  const logs::Host* host = logs::host_named(info.host);
  if (host != nullptr && !host->resume_command.empty() && !resumable.empty() &&
      !resumable.starts_with('-')) {
    view.resume = fmt::format("{} {}", host->resume_command, shell_quoted(resumable));
  }
  view.session = std::move(session);
  return view;
}

Coverage coverage_of(Context& context, bool found_nothing) {
  Coverage coverage{.logs_left = context.logs_left()};
  if (found_nothing) {
    coverage.other_workspaces = history::count_workspaces_outside(context.store(), context.scope());
  }
  return coverage;
}

}  // namespace annals::api
