#include "ops/profile/runs.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "ops/context/context.hpp"
#include "ops/sessions/session_view.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t log_problems_shown = 10;

}  // namespace

profile::Run run_named(Context& context, const std::string& name, bool& has_caught_up) {
  const std::string path = context.caller.expand_home(name);
  // Only a command line may name any file.
  if (context.caller.client().is_command_line &&
      (exists(path) || contains(name, "/") || contains(name, ".json"))) {
    std::vector<std::string> problems;
    profile::Run run = profile::logged_run(path, context.caller.config(), problems);
    for (std::size_t at = 0; at < std::min(problems.size(), log_problems_shown); ++at)
      context.caller.warn(problems[at]);
    return run;
  }
  if (!std::exchange(has_caught_up, true)) context.importer.catch_up();
  const db::Transaction snapshot = context.stores.history().db().snapshot();
  return profile::stored_run(
      context.stores.history(), session_named(context, name),
      context.caller.client().is_confined ? context.stores.scope() : history::Scope::everything());
}

std::vector<profile::Profile> profiles_of(Context& context, const std::vector<std::string>& names,
                                          std::int64_t clip_bytes) {
  if (std::set(names.begin(), names.end()).size() < names.size())
    context.caller.warn("a run is named twice, and counts twice");
  bool has_caught_up = false;
  history::Prices prices(context.caller.config().prices);
  std::vector<profile::Profile> profiles;
  profiles.reserve(names.size());
  for (const std::string& name : names)
    profiles.push_back(
        profile::profile_of(run_named(context, name, has_caught_up), prices, clip_bytes));
  return profiles;
}

}  // namespace annals::ops
