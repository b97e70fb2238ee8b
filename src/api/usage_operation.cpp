#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "agent/hook_records.hpp"
#include "api/operation_rows.hpp"
#include "base/text.hpp"

namespace annals::api {
namespace {

constexpr auto usage_parameters = std::to_array<Parameter>({
    {"by", Type::text, "KEY", "day (default), month, model, host, workspace, session; or several",
     Use::repeatable},
    {"csv", Type::flag, "", "print CSV for a spreadsheet"},
    host_parameter,
    since_parameter,
    until_parameter,
});

std::vector<history::UsageKey> usage_keys(const Arguments& arguments) {
  const std::span<const std::string_view> names = history::usage_key_names();
  const std::string list = arguments.has("by") ? to_lower(join(arguments.list("by"), ",")) : "day";
  std::vector<history::UsageKey> keys;
  for (const std::string_view name : split(list, ',')) {
    const auto found = std::ranges::find(names, trim(name));
    if (found == names.end()) {
      throw Error(ErrorCode::usage, fmt::format("usage cannot be totalled by \"{}\"", name),
                  fmt::format("--by takes {}", fmt::join(names, ", ")));
    }
    const auto key = static_cast<history::UsageKey>(found - names.begin());
    if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
  }
  return keys;
}

Result run_usage(Context& context, const Arguments& arguments) {
  arguments.require_not_both("csv", "json");
  const std::vector<history::UsageKey> keys = usage_keys(arguments);
  context.catch_up();
  const db::Transaction snapshot = context.store().db().snapshot();
  UsageReport report{
      .usage = history::total_usage(context.store(), session_filter(context, arguments), keys),
      .wants_csv = arguments.has("csv")};
  report.hook_tokens = agent::added_tokens(
      context.store_folder(),
      {arguments.has("all-workspaces") ? "" : context.root(), to_lower(arguments.text("host")),
       arguments.start_time("since"), arguments.end_time("until")});
  // A total that silently left out other projects would mislead.
  report.coverage = coverage_of(context, !arguments.has("all-workspaces"));
  return report;
}

}  // namespace

constinit const Operation usage_operation{
    .name = "usage",
    .summary = "Total tokens and cost by day, model, host, workspace or session",
    .examples = "usage --all-workspaces\nusage --by model --since 30d\nusage --by month,host --csv",
    .parameters = usage_parameters,
    .frontends = Frontends::all,
    .survives_damage = true,
    .run = run_usage};

}  // namespace annals::api
