// The guard's findings, and what setup did.
#include <fmt/core.h>

#include "base/text.hpp"
#include "render/render.hpp"

namespace annals::render {

Page page_of(const api::GuardReport& report, const Style& style) {
  Page page{.notes = coverage_notes(report.coverage)};
  for (const guard::Occasion& occasion : report.occasions) {
    page.result +=
        fmt::format("{}  {}  {}: {}\n", style.name(fmt::format("#{}", occasion.seq)),
                    style.dim(search::short_time(occasion.time)),
                    style.bad(name_of(occasion.finding.loop)), occasion.finding.description());
    if (!occasion.call.empty()) page.result += "  " + safe_line(occasion.call) + "\n";
  }
  if (report.occasions.empty()) return {"The guard would have said nothing.\n", page.notes};
  page.notes += fmt::format("Read one: {} show {} --around {}\n", style.program,
                            shell_quoted(report.session.short_id), report.occasions.front().seq);
  return page;
}

Page page_of(const api::SetupReport& report, const Style& style) {
  Page page;
  for (const hosts::HostPlan& plan : report.plans) {
    const char* state = report.is_removal ? "not set up" : "already set up";
    if (!plan.edits.empty()) state = report.is_removal ? "removed" : "set up";
    page.result += fmt::format("{}: {}{}\n", style.bold(plan.title),
                               report.is_dry_run && !plan.edits.empty() ? "would be " : "", state);
    for (const hosts::SettingsEdit& edit : plan.edits) {
      if (!report.was_shown) page.result += safe(edit.description());
      if (!edit.backup.empty())
        page.result += fmt::format("  the old file is {}\n", safe_line(edit.backup));
    }
    for (const std::string& note : plan.notes) page.result += "  " + safe(note) + "\n";
  }
  return page;
}

}  // namespace annals::render
