#include "api/encoding.hpp"

namespace annals::api {

Json encode(const AffectedAnswer& answer) {
  const impact::Plan& plan = answer.plan;
  Json reasons = Json::array();
  for (const auto& [test, cause, file, chain, message] : plan.reasons)
    reasons.push_back({{"test", or_null(test)},
                       {"kind", name_of(cause)},
                       {"file", or_null(file)},
                       {"chain", chain},
                       {"message", message}});
  Json warnings = Json::array();
  for (const auto& [file, line, reason] : plan.warnings)
    warnings.push_back(
        {{"file", file}, {"line", line != 0 ? Json(line) : Json()}, {"message", reason}});
  Json json{{"mode", name_of(plan.mode)},
            {"tests", plan.tests},
            {"total_tests", plan.tests.size() + plan.others.size()},
            {"changed", plan.changed},
            {"untested", plan.untested},
            {"unjudged", plan.unjudged},
            {"reasons", std::move(reasons)},
            {"warnings", std::move(warnings)},
            {"fingerprint", answer.fingerprint}};
  if (const auto& stats = answer.stats)
    json["stats"] = {{"scans", stats->scans},
                     {"hits", stats->hits},
                     {"writes", stats->writes},
                     {"corrupt", stats->corrupt},
                     {"evictions", stats->evictions}};
  if (const auto& run = answer.run)
    json["run"] = {{"exit_status", run->status}, {"failed", run->failed}, {"missed", run->missed}};
  return json;
}

}  // namespace annals::api
