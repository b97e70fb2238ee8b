#include "answers/history_graph.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "answers/activity.hpp"
#include "board/links.hpp"
#include "board/tables.hpp"
#include "graph/storage/mapped.hpp"

namespace annals::answers {
namespace {

using graph::MappedRows;
using graph::Value;

constexpr std::string_view built_in_schema = R"toml(
[nodes]
Session = { key = "id", properties = { id = "text", host = "text", title = "text", workspace = "text", branch = "text", started = "time", ended = "time", prompts = "integer", toolCalls = "integer", tokens = "integer" } }
Prompt = { key = "id", properties = { id = "text", seq = "integer", time = "time", text = "text" } }
ToolCall = { key = "id", properties = { id = "text", seq = "integer", time = "time", text = "text", tool = "text", failed = "boolean" } }
File = { key = "path", properties = { path = "text" } }
Command = { key = "text", properties = { text = "text" } }
Error = { key = "text", properties = { text = "text" } }
Task = { key = "id", properties = { id = "integer", title = "text", status = "text", owner = "text", priority = "integer", created = "time", updated = "time" } }
Fact = { key = "id", properties = { id = "integer", kind = "text", text = "text", actor = "text", time = "time", open = "boolean" } }

[edges]
STARTED = { from = "Session", to = "Session" }
PROMPTED = { from = "Session", to = "Prompt" }
CALLED = { from = "Session", to = "ToolCall" }
LED_TO = { from = "Prompt", to = "ToolCall" }
READ = { from = "ToolCall", to = "File" }
EDITED = { from = "ToolCall", to = "File" }
RAN = { from = "ToolCall", to = "Command", to_one = true }
FAILED_WITH = { from = "ToolCall", to = "Error", to_one = true }
WORKED_ON = { from = "Session", to = "Task" }
RECORDED = { from = "Session", to = "Fact" }
AFTER = { from = "Task", to = "Task" }
PART_OF = { from = "Task", to = "Task", to_one = true }
CHANGED = { from = "Task", to = "File" }
ABOUT = { from = "Fact", to = "Task", to_one = true }
RESOLVES = { from = "Fact", to = "Fact", to_one = true }
CITES = { from = "Fact", to = "File", to_one = true }
)toml";

Value text_or_null(std::string_view text) {
  return text.empty() ? Value() : Value(std::string(text));
}
Value time_or_null(Time time) { return time == 0 ? Value() : Value(time); }

MappedRows edges_from(Pairs ends) { return {.count = ends.size(), .ends = std::move(ends)}; }

template <class Item>
MappedRows nodes_from(const std::vector<Item>& items,
                      const std::map<std::string, std::function<Value(const Item&)>>& properties) {
  MappedRows rows{items.size()};
  for (const auto& [name, property] : properties)
    rows.properties[name] = [&items, of = property](std::size_t row) { return of(items[row]); };
  return rows;
}

// Adds an edge to the item with this id, if there is one. `items` are by rising id.
template <class Item>
void link_to(const std::vector<Item>& items, std::size_t from, std::int64_t id, Pairs& ends) {
  const auto found = std::ranges::lower_bound(items, id, {}, &Item::id);
  if (found != items.end() && found->id == id) ends.emplace_back(from, found - items.begin());
}

struct BoardFiles {
  Pairs changed;  // A task and a file.
  Pairs cited;    // A fact and a file.
};

// Each part is read when a query first needs it.
class HistoryGraph {
 public:
  explicit HistoryGraph(GraphSources sources) : sources_(std::move(sources)) {}

  MappedRows rows_of(const std::string& type) {
    const std::map<std::string_view, std::function<MappedRows()>> types{
        {"Session", [this] { return session_rows(); }},
        {"Prompt", [this] { return step_rows(activity().prompts); }},
        {"ToolCall", [this] { return step_rows(activity().calls); }},
        {"File", [this] { return name_rows(files().names(), "path"); }},
        {"Command", [this] { return name_rows(commands().names, "text"); }},
        {"Error", [this] { return name_rows(activity().errors, "text"); }},
        {"Task", [this] { return task_rows(); }},
        {"Fact", [this] { return fact_rows(); }},
        {"PROMPTED", [this] { return from_sessions(activity().prompts); }},
        {"CALLED", [this] { return from_sessions(activity().calls); }},
        {"LED_TO", [this] { return edges_from(activity().led_to); }},
        {"READ", [this] { return edges_from(files().read); }},
        {"EDITED", [this] { return edges_from(files().edited); }},
        {"RAN", [this] { return edges_from(commands().ran); }},
        {"FAILED_WITH", [this] { return edges_from(activity().failed_with); }},
        {"CHANGED", [this] { return edges_from(board_files().changed); }},
        {"CITES", [this] { return edges_from(board_files().cited); }}};
    if (const auto known = types.find(type); known != types.end()) return known->second();
    if (type == "AFTER" || type == "PART_OF") return edges_from(between_tasks(type));
    return edges_from(type == "STARTED" || type == "WORKED_ON" ? of_sessions(type)
                                                               : of_facts(type));
  }

 private:
  const std::vector<history::SessionId>& session_ids() {
    if (session_ids_) return *session_ids_;
    std::vector<history::SessionId> ids;
    std::ranges::transform(history::select_sessions(*sources_.history, {.scope = sources_.scope}),
                           std::back_inserter(ids), &history::SessionSize::id);
    return session_ids_.emplace(std::move(ids));
  }

  const std::vector<history::Session>& sessions() {
    if (sessions_) return *sessions_;
    std::vector<history::Session> all;
    all.reserve(session_ids().size());
    for (const history::SessionId id : session_ids()) {
      all.push_back(history::load_session(*sources_.history, id));
      session_places_[all.back().info.id] = all.size() - 1;
    }
    return sessions_.emplace(std::move(all));
  }

  const std::vector<board::Task>& tasks() {
    if (tasks_) return *tasks_;
    return tasks_.emplace(sources_.board != nullptr
                              ? tasks_in(*sources_.board, sources_.boards, true)
                              : std::vector<board::Task>());
  }

  const std::vector<board::Fact>& facts() {
    if (facts_) return *facts_;
    std::vector<board::Fact> all;
    if (sources_.board != nullptr) {
      for (const board::FactId id :
           latest_facts(*sources_.board, sources_.boards, std::nullopt, 0, "", INT64_MAX))
        all.push_back(load_fact(*sources_.board, id));
    }
    std::ranges::reverse(all);
    return facts_.emplace(std::move(all));
  }

  const Activity& activity() {
    if (activity_) return *activity_;
    return activity_.emplace(survey_activity(*sources_.history, session_ids(), sources_.stop));
  }

  const Commands& commands() {
    return commands_ ? *commands_ : commands_.emplace(commands_in(activity()));
  }

  // They include those that only the board names.
  const UsedFiles& files() {
    if (files_) return *files_;
    UsedFiles& all = files_.emplace(activity(), sessions());
    for (std::size_t at = 0; at < tasks().size(); ++at) {
      for (const std::string& path : files_of(*sources_.board, tasks()[at].id))
        board_files_.changed.emplace_back(at, all.place_of(path));
    }
    for (std::size_t at = 0; at < facts().size(); ++at) {
      if (const std::string& path = facts()[at].path; !path.empty())
        board_files_.cited.emplace_back(at, all.place_of(path));
    }
    return all;
  }

  const BoardFiles& board_files() {
    files();
    return board_files_;
  }

  MappedRows session_rows() {
    return nodes_from<history::Session>(
        sessions(),
        {{"id", [](const auto& one) { return one.info.id; }},
         {"host", [](const auto& one) { return one.info.host; }},
         {"title", [](const auto& one) { return text_or_null(one.title()); }},
         {"workspace", [](const auto& one) { return text_or_null(one.workspace_path); }},
         {"branch", [](const auto& one) { return text_or_null(one.info.branch); }},
         {"started", [](const auto& one) { return time_or_null(one.started); }},
         {"ended", [](const auto& one) { return time_or_null(one.ended); }},
         {"prompts", [](const auto& one) { return one.prompts; }},
         {"toolCalls", [](const auto& one) { return one.tool_calls; }},
         {"tokens", [this](const auto& one) {
            return history::tokens_of(*sources_.history, one.id).total();
          }}});
  }

  MappedRows step_rows(const std::vector<Activity::Step>& steps) {
    return nodes_from<Activity::Step>(
        steps,
        {{"id",
          [this](const auto& one) {
            return fmt::format("{}#{}", sessions()[one.session].info.id, one.seq);
          }},
         {"seq", [](const auto& one) { return one.seq; }},
         {"time", [](const auto& one) { return time_or_null(one.time); }},
         {"text", [this](const auto& one) { return text_of(one); }},
         {"tool",
          [this](const auto& one) { return text_or_null(activity().tools.texts[one.tool]); }},
         {"failed", [](const auto& one) { return one.failed ? Value(*one.failed) : Value(); }}});
  }

  std::string text_of(const Activity::Step& step) {
    if (open_block_ != step.block)
      open_entries_ = history::load_entries(*sources_.history, step.block);
    open_block_ = step.block;
    return open_entries_.at(step.slot).event.text;
  }

  static MappedRows name_rows(const Names& names, const char* property) {
    return nodes_from<std::string_view>(
        names.texts, {{property, [](const auto& text) { return std::string(text); }}});
  }

  MappedRows task_rows() {
    return nodes_from<board::Task>(
        tasks(), {{"id", [](const auto& one) { return one.id; }},
                  {"title", [](const auto& one) { return one.title; }},
                  {"status", [](const auto& one) { return std::string(name_of(one.status)); }},
                  {"owner", [](const auto& one) { return text_or_null(one.owner); }},
                  {"priority", [](const auto& one) { return one.priority; }},
                  {"created", [](const auto& one) { return one.created; }},
                  {"updated", [](const auto& one) { return one.updated; }}});
  }

  MappedRows fact_rows() {
    return nodes_from<board::Fact>(
        facts(),
        {{"id", [](const auto& one) { return one.id; }},
         {"kind", [](const auto& one) { return std::string(name_of(one.kind)); }},
         {"text", [](const auto& one) { return one.text; }},
         {"actor", [](const auto& one) { return one.actor; }},
         {"time", [](const auto& one) { return one.time; }},
         {"open", [](const auto& one) { return one.standing != board::Standing::settled; }}});
  }

  static MappedRows from_sessions(const std::vector<Activity::Step>& steps) {
    Pairs ends;
    for (const Activity::Step& step : steps) ends.emplace_back(step.session, ends.size());
    return edges_from(std::move(ends));
  }

  void link_from_session(const std::string& id, std::size_t to, Pairs& ends) {
    sessions();
    if (const auto found = session_places_.find(id); found != session_places_.end())
      ends.emplace_back(found->second, to);
  }

  Pairs of_sessions(const std::string& type) {
    Pairs ends;
    for (std::size_t at = 0; at < sessions().size(); ++at) {
      const SessionInfo& info = sessions()[at].info;
      if (type == "STARTED") link_from_session(info.parent, at, ends);
      if (type == "STARTED" || sources_.board == nullptr) continue;
      for (const board::TaskId task : tasks_worked_on_by(*sources_.board, info.id))
        link_to(tasks(), at, task, ends);
    }
    return ends;
  }

  Pairs between_tasks(const std::string& type) {
    Pairs ends;
    for (std::size_t at = 0; at < tasks().size(); ++at) {
      for (const board::TaskId other : type == "AFTER"
                                           ? predecessors_of(*sources_.board, tasks()[at].id)
                                           : std::vector{tasks()[at].parent})
        link_to(tasks(), at, other, ends);
    }
    return ends;
  }

  Pairs of_facts(const std::string& type) {
    Pairs ends;
    for (std::size_t at = 0; at < facts().size(); ++at) {
      if (type == "RECORDED") link_from_session(facts()[at].actor, at, ends);
      if (type == "ABOUT") link_to(tasks(), at, facts()[at].task, ends);
      if (type == "RESOLVES") link_to(facts(), at, facts()[at].resolves, ends);
    }
    return ends;
  }

  GraphSources sources_;
  std::optional<std::vector<history::SessionId>> session_ids_;
  std::optional<std::vector<history::Session>> sessions_;
  std::unordered_map<std::string, std::size_t> session_places_;
  std::optional<std::vector<board::Task>> tasks_;
  std::optional<std::vector<board::Fact>> facts_;
  std::optional<Activity> activity_;
  std::optional<Commands> commands_;
  std::optional<UsedFiles> files_;
  BoardFiles board_files_;  // Filled with `files_`.
  history::BlockId open_block_ = 0;
  std::vector<history::Entry> open_entries_;
};

}  // namespace

std::string_view history_graph_schema() { return built_in_schema; }

std::unique_ptr<graph::Source> open_history_graph(const GraphSources& sources) {
  const auto own = std::make_shared<HistoryGraph>(sources);
  return graph::open_mapped(graph::read_schema(built_in_schema),
                            [own](const std::string& type) { return own->rows_of(type); });
}

}  // namespace annals::answers
