#include "api/encoding.hpp"

namespace annals::api {

Json encode(const GuardReport& report) {
  Json findings = Json::array();
  for (const auto& [finding, seq, time, call] : report.occasions) {
    findings.push_back({{"kind", name_of(finding.loop)},
                        {"seq", seq},
                        {"time", time_json(time)},
                        {"times", finding.times},
                        {"tools", finding.tools},
                        {"call", or_null(stored(call))},
                        {"message", finding.description()}});
  }
  return {{"session", report.session.session.info.id},
          {"findings", findings},
          {"complete", report.coverage.logs_left == 0}};
}

Json encode(const SetupReport& report) {
  Json hosts = Json::array();
  for (const hosts::HostPlan& plan : report.plans) {
    Json files = Json::array();
    for (const hosts::SettingsEdit& edit : plan.edits)
      files.push_back(
          {{"path", edit.path}, {"changes", edit.changes}, {"backup", or_null(edit.backup)}});
    hosts.push_back({{"host", plan.host},
                     {"changed", !files.empty()},
                     {"files", files},
                     {"notes", plan.notes}});
  }
  return {{"hosts", hosts}, {"dry_run", report.is_dry_run}};
}

}  // namespace annals::api
