// `annals board import` and `annals board export`, which read and write beads' JSON lines.
#include <fmt/core.h>

#include <algorithm>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "board/beads/beads.hpp"
#include "ops/board/arguments.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "ops/output/lines.hpp"

namespace annals::ops {
namespace {

constexpr std::int64_t max_beads_file_bytes = std::int64_t{256} << 20;
constexpr std::size_t beads_problems_shown = 10;

struct BoardImportArguments {
  std::string file;
};

constexpr auto board_import_parameters =
    parameters_of<BoardImportArguments>(positional<&BoardImportArguments::file>(
        "file", "FILE", "issues in beads' JSON lines", Use::required));

struct BoardImport {
  std::string file;
  board::BeadsReport report;

  static constexpr bool is_fenced = false;
};

BoardImport run_board_import(Context& context, const BoardImportArguments& arguments) {
  const std::string path = context.caller.expand_home(arguments.file);
  return {.file = path,
          .report = board::import_beads(context.stores.board(),
                                        read_file(path, max_beads_file_bytes), actor_of(context))};
}

Json to_json(const BoardImport& import) {
  const board::BeadsReport& report = import.report;
  Json problems = Json::array();
  for (const auto& [line, reason] : report.problems)
    problems.push_back({{"line", line}, {"reason", reason}});
  return {{"added", report.added},     {"updated", report.updated}, {"unchanged", report.unchanged},
          {"skipped", report.skipped}, {"facts", report.facts},     {"problems", problems}};
}

TextOutput to_text(const BoardImport& import, const Style& /*style*/) {
  const board::BeadsReport& report = import.report;
  TextOutput output{fmt::format("Added {} and {}; {} updated, {} unchanged, {} skipped.\n",
                                counted(report.added, "task"), counted(report.facts, "fact"),
                                with_commas(report.updated), with_commas(report.unchanged),
                                with_commas(report.skipped))};
  for (std::size_t at = 0; at < std::min(report.problems.size(), beads_problems_shown); ++at) {
    output.notes += fmt::format("{}:{}: {}\n", import.file, report.problems[at].line,
                                report.problems[at].reason);
  }
  if (report.problems.size() > beads_problems_shown) {
    output.notes += more_in_json_note(report.problems.size() - beads_problems_shown);
  }
  return output;
}

struct BoardExportArguments {
  std::optional<std::string> out;
};

constexpr auto board_export_parameters =
    parameters_of<BoardExportArguments>(option<&BoardExportArguments::out>(
        "out", "FILE", "write to this file instead of standard output"));

struct BoardExport {
  std::int64_t tasks = 0;
  WrittenLines lines;

  static constexpr bool is_fenced = false;
};

BoardExport run_board_export(Context& context, const BoardExportArguments& arguments) {
  BoardExport report;
  report.lines = write_lines(context, arguments.out, [&](const LineWriter& write_line) {
    report.tasks = board::export_beads(context.stores.board(), write_line);
  });
  return report;
}

Json to_json(const BoardExport& report) {
  return with_lines({{"tasks", report.tasks}}, report.lines);
}

TextOutput to_text(const BoardExport& report, const Style& /*style*/) {
  return {.notes = fmt::format("Exported {}{}\n", counted(report.tasks, "task"),
                               report.lines.file.empty() ? "." : " to " + report.lines.file)};
}

}  // namespace

extern constinit const Operation board_import_operation{
    .name = "board import",
    .summary = "Import tasks from a file of the beads tracker",
    .examples = "board import .beads/issues.jsonl",
    .handler = handler<run_board_import, board_import_parameters>,
};

extern constinit const Operation board_export_operation{
    .name = "board export",
    .summary = "Write the board as a beads file",
    .examples = "board export --out issues.jsonl",
    .handler = handler<run_board_export, board_export_parameters>,
};

}  // namespace annals::ops
