// `annals team grant`
#include <fmt/core.h>

#include <memory>

#include "base/error.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "team/server.hpp"

namespace annals::ops {
namespace {

struct GrantArguments {
  std::optional<std::string> role;
  bool write = false;
  bool revoke = false;
};

constexpr auto grant_parameters = parameters_of<GrantArguments>(
    positional<&GrantArguments::role>(
        "role", "ROLE", "a PostgreSQL role or group (default: list those with access)",
        Use::optional),
    flag<&GrantArguments::write>("write", "also let it push, forget and use the board"),
    flag<&GrantArguments::revoke>("revoke", "take its access away"));

struct GrantList {
  std::string workspace;
  std::vector<team::Grant> grants;

  static constexpr bool is_fenced = false;
};

GrantList run_team_grant(Context& context, const GrantArguments& arguments) {
  if (arguments.write && arguments.revoke) throw conflicting_flags("write", "revoke");
  if (context.caller.options().all_workspaces)
    throw Error(ErrorCode::usage, "access is given to one workspace at a time");
  if (!arguments.role && (arguments.write || arguments.revoke))
    throw Error(ErrorCode::usage, "ROLE is missing");
  const std::unique_ptr<db::Server> server =
      context.stores.open_server(context.stores.required_server_url());
  const team::Workspace workspace = context.stores.team_workspace();
  const team::Access given = arguments.write ? team::Access::write : team::Access::read;
  if (arguments.role)
    team::set_access(*server, workspace.id(), *arguments.role,
                     arguments.revoke ? team::Access::none : given);
  return {.workspace = workspace.name, .grants = team::grants_of(*server, workspace.id())};
}

Json to_json(const GrantList& list) {
  Json grants = Json::array();
  for (const auto& [role, may_write] : list.grants)
    grants.push_back({{"role", role}, {"write", may_write}});
  return {{"workspace", list.workspace}, {"grants", grants}};
}

TextOutput to_text(const GrantList& list, const Style& style) {
  TextOutput output{style.bold(safe_line(list.workspace)) + "\n"};
  for (const auto& [role, may_write] : list.grants)
    output.result += fmt::format("  {}  {}\n", safe_line(role),
                                 style.dim(may_write ? "reads and writes" : "reads"));
  if (list.grants.empty())
    output.result +=
        "  Your role sees no grants here. The role that ran team init has access without one.\n";
  return output;
}

}  // namespace

extern constinit const Operation team_grant_operation{
    .name = "team grant",
    .summary = "Let a database role read or write this workspace",
    .examples = "team grant\nteam grant developers --write\nteam grant auditors --revoke",
    .handler = handler<run_team_grant, grant_parameters>,
};

}  // namespace annals::ops
