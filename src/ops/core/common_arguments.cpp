#include "ops/core/common_arguments.hpp"

#include <span>

#include "base/text.hpp"
#include "ops/core/binding.hpp"

namespace annals::ops {
namespace {

constexpr auto common_parameter_list = parameters_of<CommonArguments>(
    flag<&CommonArguments::json>("json", "print one JSON object"),
    option<&CommonArguments::workspace>("workspace", "DIR",
                                        "the project to work in (default: the current one)"),
    flag<&CommonArguments::all_workspaces>("all-workspaces", "look in every project"),
    option<&CommonArguments::store>("store", "DIR", "the store's folder (or ANNALS_HOME)"),
    option<&CommonArguments::db>("db", "URL",
                                 "a team's PostgreSQL server (or ANNALS_DB), or \"local\""),
    option<&CommonArguments::actor>("actor", "NAME", "who acts on the board (or ANNALS_ACTOR)"),
    flag<&CommonArguments::demo>("demo", "use the sample history instead of your own"),
    option<&CommonArguments::timeout>("timeout", "TIME",
                                      "answer with what is known by then: 500ms, 8s"),
    option<&CommonArguments::timezone>("timezone", "ZONE",
                                       "for days and times, such as Europe/Paris or UTC (or TZ)"),
    flag<&CommonArguments::for_model>(
        "for-model", "for an agent: shorten recalled text, and mark it as history"),
    flag<&CommonArguments::no_pager>("no-pager", "print long output without a pager"),
    flag<&CommonArguments::yes>("yes", "do not ask before changing the store"),
    flag<&CommonArguments::help>("help", "show help"),
    flag<&CommonArguments::version>("version", "show the version"));

}  // namespace

std::span<const Parameter> common_parameters() { return common_parameter_list.declared; }

CommonArguments common_arguments_in(const RawArguments& raw) {
  return common_parameter_list.parse(raw);
}

bool is_common_over_http(std::string_view name) {
  return is_one_of(name, {"workspace", "all-workspaces", "actor", "timeout"});
}

}  // namespace annals::ops
