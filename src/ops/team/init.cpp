// `annals team init`
#include <fmt/core.h>

#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "team/server.hpp"

namespace annals::ops {
namespace {

struct TeamInitReport {
  team::ServerSetup setup;

  static constexpr bool is_fenced = false;
};

TeamInitReport run_team_init(Context& context, const NoArguments& /*arguments*/) {
  const std::string& url = context.stores.required_server_url();
  // Not open_server(), which needs the schema that this makes.
  return {.setup = team::set_up(*context.stores.network().connect({url, context.caller.stop()}))};
}

Json to_json(const TeamInitReport& report) {
  const team::ServerSetup& setup = report.setup;
  return {{"server", setup.server},
          {"format_version", setup.format_version},
          {"changed", setup.was_changed},
          {"vectors", setup.has_vectors}};
}

TextOutput to_text(const TeamInitReport& report, const Style& style) {
  const team::ServerSetup& setup = report.setup;
  return {
      .result = fmt::format(
          "{} {} format version {}.\n{}\n", safe_line(setup.server),
          setup.was_changed ? "is now set up, at" : "is already at", setup.format_version,
          setup.has_vectors
              ? "It has pgvector, so it can be searched by meaning."
              : "To search it by meaning, add the extension pgvector, and run this again."),
      .notes = fmt::format(
          "In a clone, {0} team push sends its history, and {0} team grant ROLE lets others in.\n",
          style.program)};
}

}  // namespace

extern constinit const Operation team_init_operation{
    .name = "team init",
    .summary = "Set up a PostgreSQL database for a team, or bring it up to date",
    .examples = "team init --db postgresql://admin@db.example.com/annals",
    .handler = handler<run_team_init, no_parameters>,
};

}  // namespace annals::ops
