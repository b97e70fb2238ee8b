#include "board/beads/waits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "board/beads/record.hpp"

namespace annals::board {
namespace {

// The time follows this text in a blocker, and has_date_passed() reads it back from there.
constexpr std::string_view deferred_until = "is deferred until ";

// A "waits-for" dependency: on the children of `spawner`.
struct Gate {
  TaskId spawner = 0;
  bool needs_only_one = false;  // Of its children to be closed; otherwise all.
};

struct Node {
  BoardId board = 0;
  std::string beads_id;
  bool is_finished = false;
  bool has_facts = false;
  bool has_open_blockers = false;
  std::vector<TaskId> parents;
  std::vector<TaskId> children;
  std::int64_t active_children = 0;
  std::int64_t closed_children = 0;

  // From its record.
  bool is_imported = false;
  bool is_pinned = false;     // By its status. It then holds up nothing.
  bool is_set_aside = false;  // Blocked or deferred by its status, and nobody has lifted that.
  Time defer_until = 0;
  std::vector<TaskId> blockers;
  std::vector<Gate> gates;

  std::optional<Fact> last_wait;  // Its newest blocker, unless the board itself resolved that.
  std::string reason;             // Empty if it does not wait.

  [[nodiscard]] bool is_active() const { return !is_finished && !is_pinned; }
  [[nodiscard]] bool was_lifted(const std::string& text) const {
    return last_wait && last_wait->standing == Standing::settled && last_wait->text == text;
  }
  // Records the first reason. Returns false if someone has resolved a blocker with this very text.
  bool wait_because(const std::string& text) {
    if (was_lifted(text)) return false;
    if (reason.empty()) reason = text;
    return true;
  }
};

// Beads keeps a dependency's metadata as JSON in a text.
bool needs_only_one_child(json::Value dependency) {
  json::Parser parser;
  const json::Value metadata = dependency["metadata"];
  const json::Value fields = metadata.is_text() ? parser.parse(metadata.text()).root : metadata;
  return fields["gate"].text() == "any-children";
}

// Works out why each issue waits; write() then brings the blockers in line.
class Waits {
 public:
  Waits(Store& store, const Scope& scope, Time time) : store_(&store), scope_(&scope), time_(time) {
    for (const BoardId board : scope.boards) read_tasks(board);
    for (const BoardId board : scope.boards) read_records(board);
    link_children();
    for (auto& [id, node] : nodes_) read_last_wait(id, node);
    find_deferred();
    find_blocked();
  }

  void write(BoardWriter& writer) const {
    for (const auto& [id, node] : nodes_) {
      const std::optional<Fact>& last = node.last_wait;
      const bool is_open = last && last->standing != Standing::settled;
      if (is_open && last->text == node.reason) continue;
      Fact fact{.task = id, .time = time_, .actor = std::string(wait_actor)};
      if (is_open) {
        fact.kind = FactKind::decision;
        fact.resolves = last->id;
        fact.text = "That wait is over";
        writer.add(fact);
      }
      if (node.reason.empty()) continue;
      fact.kind = FactKind::blocker;
      fact.resolves = 0;
      fact.text = node.reason;
      writer.add(fact);
    }
  }

 private:
  void read_tasks(BoardId board) {
    for (db::Rows rows = store_->db().query(
             "SELECT id, beads_id, status, parent, facts, open_blockers FROM tasks WHERE board = ?",
             board);
         rows.next();) {
      Node& node = nodes_[rows.integer(0)];
      node = {.board = board,
              .beads_id = rows.text(1),
              .is_finished = static_cast<Status>(rows.integer(2)) >= Status::accepted,
              .has_facts = rows.integer(4) > 0,
              .has_open_blockers = rows.integer(5) > 0};
      if (rows.integer(3) != 0) node.parents.push_back(rows.integer(3));
      ids_[node.beads_id].push_back(rows.integer(0));
    }
  }

  // Zero if it is missing. Several projects may have imported the same file.
  [[nodiscard]] TaskId issue_named(std::string_view beads_id, BoardId board) const {
    const auto found = ids_.find(std::string(beads_id));
    if (found == ids_.end()) return 0;
    for (const TaskId id : found->second) {
      if (nodes_.at(id).board == board) return id;
    }
    return scope_->is_everything ? 0 : found->second.back();
  }

  void read_records(BoardId board) {
    json::Parser parser;
    for (db::Rows rows = store_->db().query(
             "SELECT task, hold, record FROM tasks JOIN beads ON task = id WHERE board = ? AND "
             "status < 4",
             board);
         rows.next();) {
      Node& node = nodes_.at(rows.integer(0));
      const json::Value record = parser.parse(rows.bytes(2)).root;
      const std::string_view status = record["status"].text();
      const bool is_held =
          rows.integer(1) != 0 && load_fact(*store_, rows.integer(1)).standing != Standing::settled;
      node.is_imported = true;
      node.is_pinned = is_held && status == "pinned";
      node.is_set_aside = is_held && (status == "blocked" || status == "deferred");
      node.defer_until = parse_time(record["defer_until"].text()).value_or(0);
      read_dependencies(record, node);
    }
  }

  void read_dependencies(json::Value record, Node& node) const {
    std::vector<TaskId> parents;
    for (const json::Value dependency : record["dependencies"].items()) {
      const TaskId target = issue_named(dependency["depends_on_id"].text(), node.board);
      const std::string_view type = dependency["type"].text();
      if (target == 0) continue;
      if (is_blocking_type(type)) node.blockers.push_back(target);
      if (type == "parent-child") parents.push_back(target);
      if (type == "waits-for") node.gates.push_back({target, needs_only_one_child(dependency)});
    }
    // The last is left out: it became the task's own parent, which a lead may have changed since.
    if (!parents.empty())
      node.parents.insert(node.parents.end(), parents.begin(), parents.end() - 1);
  }

  void link_children() {
    for (const auto& [id, node] : nodes_) {
      for (const TaskId parent_id : node.parents) {
        const auto parent = nodes_.find(parent_id);
        if (parent == nodes_.end()) continue;
        // For a task that was made here, a parent only groups.
        if (node.is_imported) parent->second.children.push_back(id);
        parent->second.active_children += node.is_active() ? 1 : 0;
        parent->second.closed_children += node.is_finished ? 1 : 0;
      }
    }
  }

  void read_last_wait(TaskId id, Node& node) const {
    if (!node.has_open_blockers && !(node.is_imported && node.has_facts)) return;
    const FactId newest = store_->db().integer(
        "SELECT id FROM facts WHERE task = ? AND actor = ? ORDER BY id DESC LIMIT 1", id,
        wait_actor);
    if (std::optional<Fact> fact = find_fact(*store_, newest);
        fact && fact->kind == FactKind::blocker)
      node.last_wait = std::move(fact);
  }

  // As in beads, a deferral covers an issue's children, but not theirs.
  void find_deferred() {
    for (auto& [id, node] : nodes_) {
      // A closed parent's date still holds for its children.
      if (node.is_finished && !node.children.empty())
        node.defer_until = time_in(load_record(*store_, id).record, "defer_until");
      if (node.defer_until <= time_) continue;
      const std::string until = fmt::format("{}{}", deferred_until, format_time(node.defer_until));
      if (!node.is_finished && !node.wait_because("In beads it " + until)) continue;
      for (const TaskId child : node.children)
        nodes_.at(child).wait_because(
            fmt::format("In beads its parent {} {}", node.beads_id, until));
    }
  }

  // Whether it waits for other issues by its own dependencies.
  bool is_blocked(TaskId id, Node& node) const {
    bool is_waiting = false;
    std::set<TaskId> with_edge;
    for (db::Rows rows =
             store_->db().query("SELECT predecessor, origin FROM edges WHERE task = ?", id);
         rows.next();) {
      with_edge.insert(rows.integer(0));
      const auto other = nodes_.find(rows.integer(0));
      is_waiting |= static_cast<Origin>(rows.integer(1)) != Origin::dropped &&
                    other != nodes_.end() && !other->second.is_finished;
    }
    // The board's edges cannot form a cycle, so an import left these out.
    for (const TaskId blocker : node.blockers) {
      const Node& other = nodes_.at(blocker);
      if (other.is_active() && !with_edge.contains(blocker))
        is_waiting |= node.wait_because("In beads it is blocked by " + other.beads_id);
    }
    for (const Gate& gate : node.gates) {
      const Node& spawner = nodes_.at(gate.spawner);
      if (spawner.active_children == 0 || (gate.needs_only_one && spawner.closed_children > 0))
        continue;
      is_waiting |= node.wait_because(fmt::format("In beads it waits for {} children of {}",
                                                  gate.needs_only_one ? "one of the" : "all",
                                                  spawner.beads_id));
    }
    return is_waiting;
  }

  void find_blocked() {
    std::vector<TaskId> blocked;
    for (auto& [id, node] : nodes_) {
      if (node.is_imported && node.is_active() && (is_blocked(id, node) || node.is_set_aside))
        blocked.push_back(id);
    }
    // Unlike a deferral, being blocked passes down to all descendants.
    std::set<TaskId> reached(blocked.begin(), blocked.end());
    for (std::size_t next = 0; next < blocked.size(); ++next) {
      const Node& parent = nodes_.at(blocked[next]);
      const std::string text = fmt::format("In beads its parent {} has to wait", parent.beads_id);
      for (const TaskId child : parent.children) {
        if (nodes_.at(child).wait_because(text) && reached.insert(child).second)
          blocked.push_back(child);
      }
    }
  }

  Store* store_;
  const Scope* scope_;
  Time time_;
  std::map<TaskId, Node> nodes_;
  std::unordered_map<std::string, std::vector<TaskId>> ids_;
};

bool has_imported_issues_in(Store& store, BoardId board) {
  return store.db().integer(
             "SELECT 1 FROM beads CROSS JOIN tasks WHERE id = task AND board = ? LIMIT 1", board) !=
         0;
}

bool has_date_passed(Store& store, BoardId board, Time time) {
  if (!has_imported_issues_in(store, board)) return false;
  for (db::Rows rows = store.db().query("SELECT text FROM facts WHERE board = ? AND standing = ? "
                                        "AND standing != 0 AND actor = ?",
                                        board, Standing::open, wait_actor);
       rows.next();) {
    const std::string_view text = rows.bytes(0);
    const std::size_t at = text.rfind(deferred_until);
    if (at != std::string_view::npos &&
        parse_time(text.substr(at + deferred_until.size())).value_or(time + 1) <= time)
      return true;
  }
  return false;
}

}  // namespace

bool has_imported_issues(Store& store) {
  return store.db().integer("SELECT 1 FROM beads LIMIT 1") != 0;
}

void update_waits(BoardWriter& writer, Store& store, const Scope& scope, Time time) {
  const auto has_issues = [&](BoardId board) { return has_imported_issues_in(store, board); };
  if (std::ranges::any_of(scope.boards, has_issues)) Waits(store, scope, time).write(writer);
}

void end_waits_that_are_over(Store& store, const Scope& scope, Time time) {
  const auto is_due = [&](BoardId board) { return has_date_passed(store, board, time); };
  if (!store.db().is_writable() || std::ranges::none_of(scope.boards, is_due)) return;
  try {
    BoardWriter writer(store, scope, time);
    writer.review_waits();
    writer.commit();
  } catch (const Error& error) {
    // A role that only reads, or a full disk, still gets its answer. The blocker shows the date.
    if (error.code() == ErrorCode::damaged) throw;
  }
}

}  // namespace annals::board
