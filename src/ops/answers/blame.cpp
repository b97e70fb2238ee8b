// `annals blame`
#include <fmt/core.h>

#include <array>
#include <set>

#include "answers/blame/blame.hpp"
#include "base/error.hpp"
#include "base/local_time.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "history/redaction.hpp"
#include "ops/answers/subjects.hpp"
#include "ops/answers/turns.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/coverage.hpp"
#include "ops/output/layout.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t members_of_a_line = 7;
constexpr std::size_t max_ranges_listed = 12;

struct BlameArguments {
  std::string path;
  std::optional<std::string> lines;
  bool is_brief = false;
};

constexpr auto blame_parameters = parameters_of<BlameArguments>(
    positional<&BlameArguments::path>("path", "PATH", "a file, or a name that only one file has",
                                      Use::required),
    option<&BlameArguments::lines>("lines", "A,B", "only lines A to B"),
    flag<&BlameArguments::is_brief>("brief",
                                    "the requests and their line numbers, without the code"));

struct BlamedLine {
  std::size_t number = 0;
  std::string text;
  std::optional<std::size_t> turn;
  std::int64_t seq = 0;  // Of the edit.
  Time time = 0;
  std::string written_to;  // The path that the edit named, if it was another.
};

struct BlameAnswer {
  std::string path;
  std::vector<BlamedLine> lines;
  std::vector<answers::EditingTurn> turns;
  TurnSessions sessions;
  bool is_brief = false;
  bool was_stopped = false;
  Coverage coverage;
};

answers::Subject file_to_blame(Context& context, answers::EditLog& log,
                               const BlameArguments& arguments) {
  using Kind = answers::Subject::Kind;
  answers::Subject subject = subject_named(context, log, arguments.path);
  if (subject.kind == Kind::folder || subject.kind == Kind::commit)
    throw Error(ErrorCode::bad_input, fmt::format("{} is not a file", arguments.path),
                "annals why takes a folder or a commit");
  // It returns the file's text, which only the user's own command line may do for any file.
  const std::string& top = log.project().top;
  if (!context.caller.client().is_command_line &&
      !is_within(real_path(answers::whole_path(top, subject.path)), top))
    throw Error(ErrorCode::refused, "that file is outside the project");
  if (!arguments.lines) return subject;
  const std::optional<answers::LineRange> lines = answers::parse_line_range(*arguments.lines);
  if (!lines)
    throw Error(ErrorCode::usage, fmt::format("\"{}\" is not a range of lines", *arguments.lines),
                "give one such as 10,20");
  return {Kind::lines, subject.path, *lines};
}

BlameAnswer run_blame(Context& context, const BlameArguments& arguments) {
  context.importer.catch_up();
  const db::Transaction snapshot = context.stores.history().db().snapshot();
  answers::EditLog log = edit_log_of(context);
  const answers::Subject subject = file_to_blame(context, log, arguments);
  const verify::Worktree worktree = context.caller.worktree();
  std::vector<std::string> texts = answers::lines_to_blame(
      worktree.top, subject.path, history::redactor_for(context.caller.config(), worktree.top));
  const answers::LineRange range = subject.kind == answers::Subject::Kind::lines
                                       ? answers::within(subject.lines, texts.size(), subject.path)
                                       : answers::LineRange{1, texts.size()};
  const answers::Blame blame =
      answers::blame(log, worktree, subject.path, texts, context.caller.stop());

  std::set<std::size_t> authors;
  for (std::size_t line = range.first; line <= range.last; ++line) {
    if (const std::optional<std::size_t> author = blame.authors[line - 1]) authors.insert(*author);
  }
  BlameAnswer answer{
      .path = subject.path,
      .turns = answers::turns_of(log.store(), blame.edits, {authors.begin(), authors.end()}),
      .is_brief = arguments.is_brief,
      .was_stopped = context.caller.stop().requested()};
  std::map<std::size_t, std::size_t> turn_of_edit;
  for (std::size_t turn = 0; turn < answer.turns.size(); ++turn) {
    for (const std::size_t edit : answer.turns[turn].edits) turn_of_edit[edit] = turn;
  }
  for (std::size_t number = range.first; number <= range.last; ++number) {
    BlamedLine& line = answer.lines.emplace_back(BlamedLine{number, std::move(texts[number - 1])});
    const std::optional<std::size_t> author = blame.authors[number - 1];
    if (!author) continue;
    const answers::LoggedEdit& edit = blame.edits[*author];
    line.turn = turn_of_edit.at(*author);
    line.seq = edit.seq;
    line.time = edit.time;
    if (edit.change.path != subject.path) line.written_to = edit.change.path;
  }
  answer.sessions = sessions_of(context, log, answer.turns);
  answer.coverage = coverage_of(context, false);
  return answer;
}

Json blamed_line_json(const BlamedLine& line, const BlameAnswer& answer) {
  // Member by member, which is quicker than a list in braces, and there may be thousands.
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(members_of_a_line);
  json["line"] = line.number;
  json["text"] = stored(line.text);
  json["session"] = nullptr;
  json["seq"] = nullptr;
  if (!line.turn) return json;
  json["session"] = answer.sessions.at(answer.turns[*line.turn].session).view.session.info.id;
  json["seq"] = line.seq;
  json["time"] = time_json(line.time);
  json["turn"] = *line.turn;
  if (!line.written_to.empty()) json["written_to"] = line.written_to;
  return json;
}

Json to_json(const BlameAnswer& answer) {
  Json json{{"path", answer.path},
            {"lines", Json::array()},
            {"turns", Json::array()},
            {"sessions", Json::array()}};
  for (const BlamedLine& line : answer.lines)
    json["lines"].push_back(blamed_line_json(line, answer));
  for (const answers::EditingTurn& turn : answer.turns) {
    const SessionInfo& info = answer.sessions.at(turn.session).view.session.info;
    Json& one = json["turns"].emplace_back(Json{{"session", info.id}, {"host", info.host}});
    one.update(turn_json(turn));
  }
  for (const auto& [id, session] : answer.sessions)
    json["sessions"].push_back(session_json(session.view));
  json["complete"] = !answer.was_stopped && answer.coverage.is_complete();
  return json;
}

// "lines 3-5, 9"
std::string lines_of_turn(const BlameAnswer& answer, std::optional<std::size_t> turn) {
  std::vector<answers::LineRange> ranges;
  for (const BlamedLine& line : answer.lines) {
    if (line.turn != turn) continue;
    if (ranges.empty() || ranges.back().last + 1 != line.number) ranges.push_back({line.number});
    ranges.back().last = line.number;
  }
  std::vector<std::string> listed;
  for (const auto [first, last] :
       std::span(ranges).first(std::min(ranges.size(), max_ranges_listed)))
    listed.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  if (ranges.size() > listed.size()) listed.emplace_back("…");
  const bool is_one = ranges.size() == 1 && ranges.front().first == ranges.front().last;
  return (is_one ? "line " : "lines ") + join(listed, ", ");
}

// The code, with the edit behind each line in its margin.
std::string annotated_code(const BlameAnswer& answer, const Style& style) {
  std::vector<std::string> places;
  std::size_t width = 1;
  for (const BlamedLine& line : answer.lines) {
    places.push_back(
        line.turn
            ? fmt::format(
                  "{} #{}",
                  safe_line(answer.sessions.at(answer.turns[*line.turn].session).view.short_id),
                  line.seq)
            : "-");
    width = std::max(width, places.back().size());
  }
  constexpr std::size_t date_width = 10;
  // On a narrow terminal the code needs the room, and the dates follow it anyway.
  constexpr std::size_t columns_for_dates = 110;
  const bool has_dates = !style.wraps || style.columns >= columns_for_dates;
  const std::size_t digits = std::to_string(answer.lines.back().number).size();
  std::string text;
  for (std::size_t at = 0; at < answer.lines.size(); ++at) {
    const BlamedLine& line = answer.lines[at];
    const std::string place = fmt::format("{:{}}", places[at], width);
    const std::string date = line.turn ? short_time(line.time).substr(0, date_width) : "";
    const bool starts_a_run = line.turn && (at == 0 || places[at] != places[at - 1]);
    const std::string number = fmt::format("{:>{}}", line.number, digits);
    const std::string margin = fmt::format(
        "{}  {}{}", starts_a_run ? style.name(place) : style.dim(place),
        style.dim(has_dates ? fmt::format("{:{}}  {}", date, date_width, number) : number),
        line.text.empty() ? "" : "  ");
    text += wrapped(margin, safe(line.text), style);
  }
  return text;
}

TextOutput to_text(const BlameAnswer& answer, const Style& style) {
  TextOutput output{.notes = coverage_notes(answer.coverage)};
  if (answer.was_stopped) output.notes += undated_lines_note;
  if (answer.lines.empty()) return {.notes = "The file is empty.\n"};
  output.result =
      answer.is_brief ? style.bold(safe_line(answer.path)) + "\n" : annotated_code(answer, style);
  if (!answer.turns.empty()) output.result += "\n" + style.bold("Written for") + "\n";
  for (std::size_t turn = answer.turns.size(); turn-- > 0;)
    output.result +=
        turn_text(answer.turns[turn], answer.sessions, lines_of_turn(answer, turn), style);
  const auto is_unknown = [](const BlamedLine& line) { return !line.turn; };
  if (std::ranges::any_of(answer.lines, is_unknown))
    output.result +=
        "\n" +
        wrapped("", fmt::format("No log shows who wrote {}.", lines_of_turn(answer, std::nullopt)),
                style);
  if (!answer.turns.empty())
    output.notes += read_one_note(answer.turns.back(), answer.sessions, style);
  return output;
}

constexpr std::array blame_tools{
    McpTool{.name = "blame",
            .description = "The session and request that wrote each line of a file.",
            .parameters = "path lines workspace",
            .fixed_flag = "brief",
            .position = 35}};

}  // namespace

extern constinit const Operation blame_operation{
    .name = "blame",
    .summary = "Show the conversation that wrote each line of a file",
    .examples =
        "blame src/db/pool.ts\nblame pool.ts --lines 10,20\n--demo blame src/db/transaction.ts",
    .frontends = Frontends::all,
    .survives_damage = true,
    .handler = handler<run_blame, blame_parameters>,
    .tools = blame_tools,
};

}  // namespace annals::ops
