// The reports of commands that look after the store.
#include <fmt/core.h>

#include "base/text.hpp"
#include "render/render.hpp"

namespace annals::render {
namespace {

constexpr std::size_t max_problems_shown = 20;

std::string host_lines(const api::HostHealth& host, const Style& style) {
  if (host.folders.empty() && host.sessions + host.skipped_lines == 0 &&
      host.unknown_records.empty())
    return {};
  std::string text =
      fmt::format("\n{}: {}\n", style.bold(host.title), counted(host.sessions, "session"));
  for (const api::HostHealth::Folder& folder : host.folders) {
    text += fmt::format("  {}  {}\n", safe_line(folder.path),
                        style.dim(folder.exists ? counted(folder.logs, "log") : "not there"));
  }
  if (host.skipped_lines > 0)
    text += "  " + style.bad(counted(host.skipped_lines, "line") + " skipped") + "\n";
  for (const auto& [type, count] : host.unknown_records) {
    text += fmt::format("  unknown record type {}: {}\n", safe_line(type), with_commas(count));
  }
  return text;
}

std::string listed(std::string_view title, const std::vector<std::string>& lines,
                   const Style& style) {
  std::string text = lines.empty() ? "" : "\n" + style.bold(title) + "\n";
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i == max_problems_shown)
      return text + fmt::format("  and {} more; --json lists them\n", lines.size() - i);
    text += "  " + safe_line(lines[i]) + "\n";
  }
  return text;
}

std::string lost_sessions(const std::vector<history::Loss>& losses, const Style& style) {
  std::vector<std::string> lines;
  lines.reserve(losses.size());
  for (const history::Loss& loss : losses) {
    lines.push_back(fmt::format("{}  {}{}  {}", loss.id, loss.is_whole ? "all of " : "",
                                counted(loss.events_lost, "event"), one_line(loss.title, 60)));
  }
  return listed("Lost", lines, style);
}

}  // namespace

Page page_of(const history::ImportReport& report, const Style& style) {
  Page page{.notes = coverage_notes({report.files_left})};
  if (report.files == 0 && report.events == 0) {
    page.result = "Nothing new.\n";
    page.notes += fmt::format("{} doctor shows where logs are looked for.\n", style.program);
    return page;
  }
  page.result = fmt::format(
      "Read {} ({}): {}, {}{}.\n", counted(report.files, "log"), byte_size(report.bytes),
      counted(report.sessions, "new session"), counted(report.events, "new event"),
      report.skipped_lines > 0 ? ", " + counted(report.skipped_lines, "line") + " skipped" : "");
  return page;
}

Page page_of(const api::ExportReport& report, const Style& /*style*/) {
  return {.notes = fmt::format("Exported {} with {}{}\n{}", counted(report.sessions, "session"),
                               counted(report.events, "event"),
                               report.lines.file.empty() ? "." : " to " + report.lines.file,
                               coverage_notes(report.coverage))};
}

Page page_of(const api::ForgetReport& report, const Style& style) {
  const std::string left = listed("Left", report.left, style);
  if (report.sessions.empty()) return {"No session matches.\n" + left};
  return {fmt::format("{}{} {}.\n{}", session_table(report.sessions, style),
                      report.is_dry_run ? "Would forget" : "Forgot",
                      counted(std::ssize(report.sessions), "session"), left),
          report.is_dry_run
              ? ""
              : "The agents' own logs were not touched; Annals will not import them again.\n"};
}

Page page_of(const api::RedactReport& report, const Style& /*style*/) {
  const history::RedactionReport& changes = report.changes;
  if (changes.sessions + report.board_secrets == 0)
    return {"Everything stored is under the current rules.\n"};
  return {fmt::format(
      "{} {} in {}{}; {} checked.\n", report.is_dry_run ? "Would redact" : "Redacted",
      counted(changes.secrets, "secret"), counted(changes.events, "event"),
      report.board_secrets > 0 ? fmt::format(", and {} on the board", report.board_secrets) : "",
      counted(changes.sessions, "session"))};
}

Page page_of(const api::WorkspaceList& list, const Style& style) {
  if (list.workspaces.empty()) return {.notes = "No workspace has history yet.\n"};
  std::vector<std::vector<std::string>> rows{{"", "SESSIONS", "LAST ACTIVE (UTC)", "WORKSPACE"}};
  for (const auto& [workspace, sessions, last_active] : list.workspaces) {
    // Repositories that were at one path in turn are told apart by their remotes.
    const bool shares_path =
        std::ranges::count(list.workspaces, workspace.path,
                           [](const auto& one) { return one.workspace.path; }) > 1;
    const std::string name = shares_path && !workspace.remote.empty()
                                 ? fmt::format("{} ({})", workspace.path, workspace.remote)
                                 : workspace.path;
    rows.push_back({workspace.id == list.current && workspace.id != 0 ? "*" : "",
                    with_commas(sessions), search::short_time(last_active),
                    workspace.id != 0 ? name : "(no folder in the log)"});
  }
  Style uncut = style;  // The paths are there to be copied.
  uncut.columns = 0;
  return {table(rows, "lrll", uncut)};
}

Page page_of(const api::MergeReport& report, const Style& /*style*/) {
  return {safe(fmt::format("Moved {}{} from {} to {}\n", counted(report.sessions, "session"),
                           report.moved_board ? " and the board" : "", report.from, report.into))};
}

Page page_of(const api::Backup& backup, const Style& /*style*/) {
  return {safe(fmt::format("Copied {} ({}) to {}\n", join(backup.files, ", "),
                           byte_size(backup.bytes), backup.folder)),
          coverage_notes(backup.coverage) +
              "To restore it, put a copy of that folder in the store's place.\n"};
}

Page page_of(const api::Salvage& salvage, const Style& style) {
  const std::string store = shell_quoted(salvage.store);
  return {
      safe(fmt::format("Saved {} to {}\n", counted(salvage.sessions, "session"), salvage.folder)) +
          lost_sessions(salvage.lost_sessions, style) +
          listed("Also lost", salvage.other_losses, style),
      fmt::format("To use it, close your agents, and then:\n  mv {} {}\n  mv {} {}\n", store,
                  shell_quoted(salvage.store + ".damaged"), shell_quoted(salvage.folder), store)};
}

Page page_of(const api::DoctorReport& checkup, const Style& style) {
  std::string text = fmt::format("{}: {}\n", style.bold("Store"), safe_line(checkup.store));
  if (!checkup.damage.empty()) {
    return {text + listed("Damaged", checkup.damage, style) +
            lost_sessions(checkup.lost_sessions, style)};
  }
  text += fmt::format("  sound, {}, format version {}{}\n", byte_size(checkup.store_bytes),
                      checkup.format_version, checkup.is_writable ? "" : ", read-only here");
  if (checkup.sessions_under_old_rules > 0) {
    text +=
        fmt::format("  {} stored under other redaction rules; run {} redact\n",
                    counted(checkup.sessions_under_old_rules, "session"), safe_line(style.program));
  }
  text += fmt::format("{}: {}\n", style.bold("Settings"),
                      checkup.config.empty() ? "defaults" : safe_line(checkup.config));
  for (const api::HostHealth& host : checkup.hosts) text += host_lines(host, style);

  std::vector<std::string> problems = checkup.failures;
  for (const history::LogNotes& log : checkup.troubled_logs) {
    for (const hosts::Problem& problem : log.problems) {
      problems.push_back(fmt::format("{}:{}: {}", log.path, problem.line, problem.reason));
    }
  }
  std::vector<std::string> hooks;
  hooks.reserve(checkup.hooks.size());
  for (const setup::HookCheck& hook : checkup.hooks)
    hooks.push_back(fmt::format("{}: {}: {}", hook.host, hook.command,
                                hook.fault.empty() ? "runs" : hook.fault));
  if (hooks.empty()) hooks.emplace_back("none is registered; annals setup adds them");
  text += listed("Hooks", hooks, style) +
          listed("Hooks' latest problems", checkup.hook_problems, style);
  return {text + listed("Also kept up with", checkup.named_paths, style) +
              listed("Problems", problems, style),
          coverage_notes(checkup.coverage)};
}

Page page_of(const api::SharedPage& page, const Style& /*style*/) {
  return {page.html, page.file.empty() ? "" : fmt::format("Wrote {}\n", page.file)};
}

}  // namespace annals::render
