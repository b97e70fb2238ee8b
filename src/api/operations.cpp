#include "api/operations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "api/operation_rows.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "hosts/hosts.hpp"

namespace annals::api {

std::span<const Operation* const> operations() {
  static constexpr std::array table{
      &status_operation,
      &search_operation,
      &why_operation,
      &fix_operation,
      &handoff_operation,
      &show_operation,
      &sessions_operation,
      &serve_operation,
      &usage_operation,
      &profile_operation,
      &profile_prefix_operation,
      &profile_compare_operation,
      &profile_gate_operation,
      &record_operation,
      &affected_operation,
      &board_operation,
      &board_import_operation,
      &board_export_operation,
      &task_add_operation,
      &task_list_operation,
      &task_show_operation,
      &task_edit_operation,
      &task_claim_operation,
      &task_release_operation,
      &task_reassign_operation,
      &task_handoff_operation,
      &task_verify_operation,
      &task_submit_operation,
      &task_accept_operation,
      &task_reject_operation,
      &task_cancel_operation,
      &task_lead_operation,
      &fact_add_operation,
      &fact_show_operation,
      &query_operation,
      &graph_create_operation,
      &graph_load_operation,
      &graph_schema_operation,
      &team_init_operation,
      &team_push_operation,
      &team_grant_operation,
      &index_operation,
      &export_operation,
      &forget_operation,
      &redact_operation,
      &workspace_list_operation,
      &workspace_merge_operation,
      &backup_operation,
      &salvage_operation,
      &doctor_operation,
      &setup_operation,
      &guard_operation,
      &hook_operation,
      &mcp_operation,
  };
  return table;
}

Result perform(const Operation& operation, Context& context, const Arguments& arguments) {
  try {
    return operation.run(context, arguments);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::damaged || !operation.survives_damage || context.uses_server())
      throw;
    context.caller().warn(fmt::format("{}, so this answer is from what is readable; {}",
                                      error.what(),
                                      error.hint().empty() ? db::salvage_hint : error.hint()));
  }
  context.use_salvaged_copy();
  try {
    return operation.run(context, arguments);
  } catch (const Error& error) {
    const auto is_named = [&](const history::Loss& loss) {
      return std::ranges::any_of(arguments.list("session"), [&](const std::string& start) {
        return loss.id.starts_with(start);
      });
    };
    if (error.code() != ErrorCode::not_found || std::ranges::none_of(context.losses(), is_named))
      throw;
    throw Error(ErrorCode::damaged, "all events of that session are damaged", db::salvage_hint);
  }
}

const Operation* operation_named(std::string_view name) {
  const auto found = std::ranges::find(operations(), name, &Operation::name);
  return found != operations().end() ? *found : nullptr;
}

std::span<const Parameter> common_parameters() {
  static constexpr auto parameters = std::to_array<Parameter>({
      {"json", Type::flag, "", "print one JSON object"},
      {"workspace", Type::text, "DIR", "the project to work in (default: the current one)"},
      {"all-workspaces", Type::flag, "", "look in every project"},
      {"store", Type::text, "DIR", "the store's folder (or ANNALS_HOME)"},
      {"db", Type::text, "URL", "a team's PostgreSQL server (or ANNALS_DB), or \"local\""},
      {"actor", Type::text, "NAME", "who acts on the board (or ANNALS_ACTOR)"},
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
  if (!host.empty() && hosts::host_named(host) == nullptr) {
    std::vector<std::string> names = history::stored_hosts(context.store());
    for (const hosts::Host& known : hosts::all()) names.emplace_back(known.name);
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
  const SessionInfo& info = session.info;
  // A subagent is continued through the session that started it.
  const std::string& resumable = info.is_subagent ? info.parent : info.id;
  const hosts::Host* host = hosts::host_named(info.host);
  if (host != nullptr && !host->resume_command.empty() && !resumable.empty() &&
      !resumable.starts_with('-')) {
    view.resume = fmt::format("{} {}", host->resume_command, shell_quoted(resumable));
  }
  view.session = std::move(session);
  return view;
}

WrittenLines write_lines(Context& context, const Arguments& arguments,
                         const std::function<void(const LineWriter&)>& produce) {
  WrittenLines written;
  std::optional<AtomicFile> file;
  if (arguments.has("out")) file.emplace(written.file = context.output_path(arguments.text("out")));
  bool is_empty = true;
  produce([&](const std::string& line) {
    is_empty = false;
    if (context.stop().requested())
      throw Error(ErrorCode::busy, "the export was stopped before its end");
    if (file) {
      file->write(line);
    } else if (context.caller().stream) {
      context.caller().stream(line);
    } else {
      written.records.push_back(line);
    }
  });
  if (file && is_empty && stamp_of_file(written.file).value_or(FileStamp{}).size > 0) {
    throw Error(
        ErrorCode::not_found,
        fmt::format("there is nothing to export here, so {} was not replaced", written.file),
        "run it in the project's folder, or add --all-workspaces");
  }
  if (file) file->commit();
  return written;
}

Coverage coverage_of(Context& context, bool found_nothing) {
  Coverage coverage{.logs_left = context.logs_left()};
  if (!context.losses().empty()) {
    history::drop_restored(context.store(), context.losses());
    const history::Scope scope = context.scope();
    for (const history::Loss& loss : context.losses()) {
      if (scope.is_everything || std::ranges::count(scope.workspaces, loss.workspace) > 0)
        coverage.damaged.push_back(loss);
    }
  }
  if (found_nothing) {
    coverage.other_workspaces = history::count_workspaces_outside(context.store(), context.scope());
  }
  return coverage;
}

}  // namespace annals::api
