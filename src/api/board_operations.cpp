// Facts, the board's views, and beads files.
#include <array>

#include "api/board_arguments.hpp"
#include "base/os/files.hpp"

namespace annals::api {
namespace {

constexpr std::int64_t max_beads_file_bytes = std::int64_t{256} << 20;

constexpr auto fact_add_parameters = std::to_array<Parameter>({
    {"text", Type::text, "TEXT", "what you found, made or decided, or what is in the way",
     Use::required},
    {"task", Type::count, "ID", "the task that it is about"},
    {"kind", Type::text, "KIND", "fact (default), artifact, decision or blocker"},
    {"confidence", Type::text, "LEVEL", "confirmed, plausible (default) or refuted"},
    {"evidence", Type::text, "PATH", "a file that shows it"},
    {"line", Type::count, "N", "the line in that file"},
    {"resolves", Type::count, "ID", "the blocker that this decision ends"},
    run_parameter,
    no_run_parameter,
});

Result run_fact_add(Context& context, const Arguments& arguments) {
  using board::FactKind;
  return context.board().add_fact(
      {.task = id_in(arguments, "task"),
       .kind = choice_of(arguments, "kind", board::fact_kind_names,
                         arguments.has("resolves") ? FactKind::decision : FactKind::fact),
       .confidence = choice_of(arguments, "confidence", board::confidence_names,
                               board::Confidence::plausible),
       .resolves = id_in(arguments, "resolves"),
       .line = arguments.count("line").value_or(0),
       .run = run_of(context, arguments),
       .path = arguments.text("evidence"),
       .text = arguments.text("text")},
      actor_of(context, arguments));
}

constexpr auto fact_show_parameters =
    std::to_array<Parameter>({{"id", Type::count, "ID", "the fact's number", Use::required}});

Result run_fact_show(Context& context, const Arguments& arguments) {
  return context.board().fact(id_in(arguments, "id"));
}

constexpr auto board_parameters = std::to_array<Parameter>({
    {"view", Type::text, "VIEW",
     "tasks (default), ready, late, blockers, facts, handoffs or summary"},
    {"task", Type::count, "ID", "only this task's blockers, facts or handoffs"},
    {"limit", Type::count, "N", "rows a page (default 25, at most 100)"},
    {"page", Type::text, "TOKEN", "go on from an earlier page"},
    only_run_parameter,
    only_no_run_parameter,
});

Result run_board(Context& context, const Arguments& arguments) {
  const auto view = choice_of<std::size_t>(
      arguments, "view", view_names,
      arguments.has("task") ? static_cast<std::size_t>(board::List::facts) : 0);
  if (arguments.has("page") &&
      (arguments.text("page").empty() || view_names.at(view) == "summary")) {
    throw Error(ErrorCode::bad_input, "this page token is empty, or belongs to another view",
                "start again without --page");
  }
  if (view_names.at(view) == "summary" && arguments.has("task"))
    throw Error(ErrorCode::bad_input, "the summary is of all tasks",
                "annals task show ID shows one task");
  if (view_names.at(view) == "summary")
    return board::view_summary(context.board(), only_run(arguments));
  return board::view_page(
      context.board(),
      {static_cast<board::List>(view), id_in(arguments, "task"), only_run(arguments)},
      arguments.text("page"),
      static_cast<std::size_t>(arguments.count("limit").value_or(board::usual_page_rows)));
}

constexpr auto board_import_parameters = std::to_array<Parameter>({
    {"file", Type::text, "FILE", "issues in beads' JSON lines", Use::required},
});

Result run_board_import(Context& context, const Arguments& arguments) {
  const std::string path = context.caller().environment.expand_home(arguments.text("file"));
  return BoardImport{path,
                     board::import_beads(context.board(), read_file(path, max_beads_file_bytes),
                                         actor_of(context, arguments))};
}

constexpr auto board_export_parameters = std::to_array<Parameter>({
    {"out", Type::text, "FILE", "write to this file instead of standard output"},
});

Result run_board_export(Context& context, const Arguments& arguments) {
  BoardExport report;
  report.lines = write_lines(context, arguments, [&](const LineWriter& write_line) {
    report.tasks = board::export_beads(context.board(), write_line);
  });
  return report;
}

}  // namespace

constinit const Operation fact_add_operation{
    .name = "fact add",
    .summary = "Record a fact, an artifact, a decision or a blocker",
    .examples =
        "fact add \"tests pass under load\" --task 42 --evidence bench.txt\nfact add \"the "
        "migration drops a column\" --task 42 --kind blocker\nfact add \"keep the column\" --task "
        "42 --kind decision --resolves 108",
    .parameters = fact_add_parameters,
    .frontends = Frontends::all_to_write,
    .run = run_fact_add};

constinit const Operation fact_show_operation{.name = "fact show",
                                              .summary = "Show a fact in full",
                                              .examples = "fact show 108",
                                              .parameters = fact_show_parameters,
                                              .frontends = Frontends::all,
                                              .run = run_fact_show};

constinit const Operation board_operation{
    .name = "board",
    .summary = "See what is open, ready or blocked, a page at a time",
    .examples = "board\nboard --view ready\nboard --view late\nboard --view facts --task 42",
    .parameters = board_parameters,
    .frontends = Frontends::all,
    .run = run_board};

constinit const Operation board_import_operation{.name = "board import",
                                                 .summary = "Take in the issues of a beads file",
                                                 .examples = "board import .beads/issues.jsonl",
                                                 .parameters = board_import_parameters,
                                                 .run = run_board_import};

constinit const Operation board_export_operation{.name = "board export",
                                                 .summary = "Write the board as a beads file",
                                                 .examples = "board export --out issues.jsonl",
                                                 .parameters = board_export_parameters,
                                                 .run = run_board_export};

}  // namespace annals::api
