#include <fmt/core.h>

#include "base/text.hpp"
#include "render/render.hpp"

namespace annals::render {
namespace {

Page board_move_page(const api::PushReport& report, const team::BoardMove& move) {
  const std::string what =
      fmt::format("{} and {}", counted(move.tasks, "task"), counted(move.facts, "fact"));
  if (move.was_there) return {fmt::format("These {} were moved there before.\n", what)};
  if (move.tasks + move.facts == 0) return {"This machine's board has no task or fact to move.\n"};
  return {fmt::format("{} {} to {}.\n", report.is_dry_run ? "Would move" : "Moved", what,
                      safe_line(report.server)),
          report.is_dry_run ? "" : "The local board stays as it was; --db local shows it.\n"};
}

}  // namespace

Page page_of(const team::ServerSetup& setup, const Style& style) {
  return {
      fmt::format("{} {} format version {}.\n", safe_line(setup.server),
                  setup.was_changed ? "is now set up, at" : "is already at", setup.format_version),
      fmt::format(
          "In a clone, {0} team push sends its history, and {0} team grant ROLE lets others in.\n",
          style.program)};
}

Page page_of(const api::PushReport& report, const Style& style) {
  if (report.board) return board_move_page(report, *report.board);
  Page page{.notes = coverage_notes(report.coverage)};
  team::Sent total;
  for (const auto& [name, sent, unchanged] : report.workspaces) {
    page.result += fmt::format("{}  {}, {}  {}\n", style.bold(safe_line(name)),
                               counted(sent.sessions, "session"), byte_size(sent.bytes),
                               style.dim(with_commas(unchanged) + " need no sending"));
    total += sent;
  }
  page.result += fmt::format("{} {} to {}.\n", report.is_dry_run ? "Would send" : "Sent",
                             counted(total.sessions, "session"), safe_line(report.server));
  if (report.forgotten > 0)
    page.result +=
        fmt::format("{} {} forgotten here.\n", report.is_dry_run ? "Would remove" : "Removed",
                    counted(report.forgotten, "session"));
  return page;
}

Page page_of(const api::GrantList& list, const Style& style) {
  Page page{style.bold(safe_line(list.workspace)) + "\n"};
  for (const auto& [role, may_write] : list.grants)
    page.result += fmt::format("  {}  {}\n", safe_line(role),
                               style.dim(may_write ? "reads and writes" : "reads"));
  if (list.grants.empty())
    page.result += "  No grant that this role can see. The one that ran team init needs none.\n";
  return page;
}

}  // namespace annals::render
