#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "board/beads/beads.hpp"
#include "board/beads/record.hpp"
#include "board/cycles.hpp"

namespace annals::board {
namespace {

struct Issue {
  std::int64_t line = 0;
  Time created = 0;
  std::string record;  // Redacted JSON.
};

// Empty if the record is an issue to import.
std::string reason_to_skip(json::Value record, std::size_t bytes) {
  if (!record.is_object()) return "not a JSON object";
  if (record["_type"].is_text() && record["_type"].text() != "issue") return "not an issue";
  if (record["id"].text().empty() || record["id"].text().size() > max_name_bytes)
    return "an issue needs an id of 1 to 200 bytes";
  if (record["status"].text() == "tombstone") return "a deleted issue";
  if (trim(record["title"].text()).empty()) return "an issue needs a title";
  return bytes > 8 * max_text_bytes ? "an issue may have at most 8 MiB" : "";
}

// The oldest first, so that ids follow age.
std::vector<Issue> read_issues(std::string_view lines, const redact::Redactor& redactor,
                               BeadsReport& report) {
  std::vector<Issue> issues;
  json::Parser parser;
  std::int64_t number = 0;
  bool has_record = false;
  for (const std::string_view line : split(lines, '\n')) {
    ++number;
    if (trim(without_bom(line)).empty()) continue;
    const json::Parsed parsed = parser.parse(without_bom(line));
    has_record = has_record || parsed.root["id"].is_text();
    if (const std::string reason = reason_to_skip(parsed.root, line.size()); !reason.empty()) {
      report.problems.push_back({number, reason + "; skipped"});
      ++report.skipped;
      continue;
    }
    if (parsed.had_invalid_utf8) report.problems.push_back({number, "invalid UTF-8 was replaced"});
    Issue& issue = issues.emplace_back(Issue{
        number, parse_time(parsed.root["created_at"].text()).value_or(0), parsed.root.to_json()});
    redact_beads_record(issue.record, redactor);
  }
  if (!has_record && report.skipped > 0) {
    throw Error(ErrorCode::bad_input, "no line of the file is a beads issue",
                "it must be UTF-8 with one JSON object a line, as .beads/issues.jsonl is");
  }
  std::ranges::stable_sort(issues, {}, &Issue::created);
  return issues;
}

bool is_known_type(std::string_view type) {
  constexpr auto others = std::to_array<std::string_view>(
      {"parent-child", "waits-for", "related", "discovered-from", "replies-to", "relates-to",
       "duplicates", "supersedes", "authored-by", "assigned-to", "approved-by", "attests", "tracks",
       "until", "caused-by", "validates", "delegated-from"});
  return is_blocking_type(type) || std::ranges::count(others, type) > 0;
}

class BeadsImport {
 public:
  BeadsImport(Board& board, const Actor& actor, BeadsReport& report)
      : store_(&board.store()),
        board_(&board),
        actor_(&actor),
        report_(&report),
        time_(board.surroundings().clock()),
        writer_(board.store(), board.scope(), time_) {
    writer_.postpone_readiness();
    writer_.review_waits();
    writer_.note_activity(actor.name, time_);
    for (const Task& task : tasks_in(*store_, board.scope(), true)) ids_[task.beads_id] = task.id;
  }

  void take(const Issue& issue) {
    const BeadsRecord record = BeadsRecord::parse(issue.record);
    const Task theirs = task_in(record);
    const auto [known, is_new] = ids_.try_emplace(theirs.beads_id);
    if (is_new) known->second = add(theirs);
    const Task ours = load_task(*store_, known->second);
    lines_[ours.id] = issue.line;
    StoredRecord stored = load_record(*store_, ours.id);
    const bool is_newer = is_new || theirs.updated > ours.updated;
    if (is_newer && !is_new) update(ours, theirs, record);
    // An earlier release may have imported this same record without giving it a hold.
    const bool lacks_hold = stored.hold == 0 && !stored.record.empty() && !ours.is_finished() &&
                            theirs.updated == task_in(stored.record).updated &&
                            !hold_in(stored.record).empty();
    if (is_newer) {
      stored.hold = set_hold(ours.id, record, stored.hold);
    } else if (lacks_hold) {
      stored.hold = set_hold(ours.id, stored.record, 0);
      store_->db().execute("UPDATE beads SET hold = ? WHERE task = ?", stored.hold, ours.id);
    }
    // A newer record is stored even if the task is newer still, for the fields that only it has.
    if (is_newer || (!stored.record.empty() && theirs.updated > task_in(stored.record).updated)) {
      store_->db().execute("DELETE FROM beads WHERE task = ?", ours.id);
      store_->db().execute("INSERT INTO beads VALUES (?, ?, ?)", ours.id, stored.hold,
                           issue.record);
    }
    add_comments(ours.id, record);
    if (is_newer) renewed_.insert(ours.id);
    if (is_new) {
      added_.insert(ours.id);
      ++report_->added;
    } else {
      ++(is_newer ? report_->updated : report_->unchanged);
    }
  }

  // Reads the edges of every stored record, as this file may supply an issue that an earlier one
  // named.
  void finish() {
    for (const auto& [beads_id, id] : ids_) read_edges(id, beads_id);
    set_parents();
    set_predecessors();
    writer_.commit();
  }

 private:
  struct Edges {
    TaskId parent = 0;
    std::set<TaskId> after;
    bool is_pinned = false;  // In beads, it then blocks nothing.
  };

  TaskId add(Task task) {
    task.board = board_->scope().own();
    task.creator = task.lead = actor_->name;
    if (task.created == 0) task.created = time_;
    const TaskId id = writer_.add(task).id;
    writer_.record(id, {time_, actor_->name, "imported", "as " + task.beads_id});
    return id;
  }

  void update(Task ours, const Task& theirs, const BeadsRecord& record) {
    // Beads has no "submitted" or "rejected": we export them as these, so reading them back is no
    // change.
    const bool is_same_status =
        (ours.status == Status::submitted && theirs.status == Status::claimed) ||
        (ours.status == Status::rejected && theirs.status == Status::open);
    if (ours.is_finished() && !theirs.is_finished()) ours.evidence = ours.receipt = 0;
    if (theirs.status == Status::accepted && !ours.is_finished() && !ours.verify.empty()) {
      ours.status = Status::submitted;
      report(ours.id,
             fmt::format("{} is closed there, but must be verified here; it is now submitted",
                         ours.beads_id));
    } else if (!is_same_status) {
      ours.status = theirs.status;
    }
    ours.title = theirs.title;
    ours.note = theirs.note;
    ours.priority = theirs.priority;
    ours.labels = theirs.labels;
    ours.owner = theirs.owner;
    ours.updated = theirs.updated;
    writer_.save(ours);
    writer_.record(ours.id, {time_, actor_->name, "updated by an import",
                             one_line(text_in(record, "status"), 40)});
  }

  // A hold is a blocker that stands for a beads status, such as "deferred". Replaces `hold` if the
  // status has changed, and returns the open one, or zero.
  FactId set_hold(TaskId task, const BeadsRecord& record, FactId hold) {
    const std::string reason = hold_in(record);
    const std::string text =
        "In beads it is " + (reason.empty() ? one_line(text_in(record, "status"), 40) : reason);
    Fact fact{.task = task, .time = time_, .actor = std::string(status_actor), .text = text};
    if (const auto old = find_fact(*store_, hold); old && old->standing != Standing::settled) {
      if (!reason.empty() && old->text == text) return hold;
      fact.kind = FactKind::decision;
      fact.resolves = hold;
      writer_.add(fact);
    }
    if (reason.empty()) return 0;
    fact.kind = FactKind::blocker;
    fact.resolves = 0;
    return writer_.add(fact).id;
  }

  void add_comments(TaskId task, const BeadsRecord& record) {
    if (list_in(record, "comments").empty()) return;
    std::map<Hash, FactId> known;
    for (const Fact& fact : facts_of(*store_, task)) known[comment_key(fact)] = fact.id;
    const Time rejected = last_rejection_of(*store_, task);
    std::vector<FactId> in_order;
    for (const BeadsRecord& comment : list_in(record, "comments")) {
      Fact fact = fact_in(comment);
      FactId& id = known[comment_key(fact)];
      if (id == 0 && !fact.text.empty()) {
        fact.task = task;
        fact.resolves = blocker_resolved_by(fact, comment, in_order);
        const bool may_be_evidence = fact.time > rejected || rejected == 0;
        id = writer_.add(std::move(fact), may_be_evidence).id;
        ++report_->facts;
      }
      in_order.push_back(id);
    }
  }

  // `resolves` is an index into the earlier comments. Zero unless the board's rules would allow it.
  FactId blocker_resolved_by(const Fact& fact, const BeadsRecord& comment,
                             const std::vector<FactId>& earlier) {
    const auto place = comment.find("resolves");
    if (place == comment.end() || !place->is_number_unsigned() ||
        place->get<std::size_t>() >= earlier.size() || fact.kind != FactKind::decision ||
        fact.confidence == Confidence::refuted)
      return 0;
    const std::optional<Fact> blocker = find_fact(*store_, earlier[place->get<std::size_t>()]);
    return blocker && blocker->kind == FactKind::blocker && blocker->run == fact.run ? blocker->id
                                                                                     : 0;
  }

  void report(TaskId task, std::string reason) {
    if (const auto line = lines_.find(task); line != lines_.end())
      report_->problems.push_back({line->second, std::move(reason)});
  }

  void read_edges(TaskId id, const std::string& beads_id) {
    const BeadsRecord record = load_record(*store_, id).record;
    if (record.empty()) return;
    Edges& edges = edges_[id];
    edges.is_pinned = text_in(record, "status") == "pinned";
    for (const BeadsRecord& edge : list_in(record, "dependencies")) {
      const std::string type = text_in(edge, "type");
      const std::string other = text_in(edge, "depends_on_id");
      const auto target = ids_.find(other);
      if (target == ids_.end()) {
        report(id,
               fmt::format("{} depends on {}, which is missing", beads_id, one_line(other, 80)));
      } else if (is_blocking_type(type)) {
        edges.after.insert(target->second);
      } else if (type == "parent-child") {
        edges.parent = target->second;
      }
      if (!is_known_type(type)) {
        report(id,
               fmt::format("{} has a dependency of the unknown type \"{}\", which holds up no task",
                           beads_id, one_line(type, 40)));
      }
    }
  }

  // This and set_predecessors() look for cycles once; a check at each new edge would be quadratic.
  void set_parents() {
    TaskGraph parents;
    std::vector<Task> moved;
    for (Task& task : tasks_in(*store_, board_->scope(), true)) {
      const auto edges = edges_.find(task.id);
      const TaskId wanted = edges != edges_.end() ? edges->second.parent : task.parent;
      // The parent changes if the record is newer, or if a parent that was missing has now arrived.
      const bool may_move =
          renewed_.contains(task.id) || (task.parent == 0 && added_.contains(wanted));
      const bool moves = may_move && wanted != task.parent;
      if (moves) task.parent = wanted;
      parents[task.id] = {task.parent};
      if (moves) moved.push_back(std::move(task));
    }
    const Cycles cycles(parents);
    for (Task& task : moved) {
      if (cycles.include(task.id, task.parent)) {
        report(task.id,
               fmt::format("{} would be a part of itself; its parent is left out", task.beads_id));
        task.parent = 0;
      }
      writer_.save(task);
    }
  }

  void set_predecessors() {
    TaskGraph added;
    for (const auto& [id, edges] : edges_) added[id] = drop_old_edges(id, edges.after);
    TaskGraph all = added;
    for (const Task& task : tasks_in(*store_, board_->scope(), true))
      std::ranges::copy(predecessors_of(*store_, task.id), std::back_inserter(all[task.id]));
    const Cycles cycles(all);
    for (const auto& [id, edges] : edges_) {
      TaskId in_cycle = 0;
      for (const TaskId predecessor : added[id]) {
        if (cycles.include(id, predecessor)) {
          in_cycle = predecessor;
        } else {
          writer_.set_edge(id, predecessor, Origin::beads);
        }
      }
      if (in_cycle == 0) continue;
      report(id, fmt::format(
                     "{} depends on {} in a cycle; it gets a blocker instead of that dependency",
                     load_task(*store_, id).beads_id, load_task(*store_, in_cycle).beads_id));
    }
  }

  // Returns the predecessors that are still to be added.
  std::vector<TaskId> drop_old_edges(TaskId id, std::set<TaskId> wanted) {
    std::erase_if(wanted, [&](TaskId predecessor) {
      const auto edges = edges_.find(predecessor);
      return edges != edges_.end() && edges->second.is_pinned;
    });
    std::vector<TaskId> old;
    for (db::Rows rows =
             store_->db().query("SELECT predecessor, origin FROM edges WHERE task = ?", id);
         rows.next();) {
      if (wanted.erase(rows.integer(0)) == 0 &&
          static_cast<Origin>(rows.integer(1)) == Origin::beads)
        old.push_back(rows.integer(0));
    }
    for (const TaskId predecessor : old) writer_.set_edge(id, predecessor, std::nullopt);
    return {wanted.begin(), wanted.end()};
  }

  Store* store_;
  Board* board_;
  const Actor* actor_;
  BeadsReport* report_;
  Time time_;
  BoardWriter writer_;
  std::map<std::string, TaskId> ids_;
  std::map<TaskId, std::int64_t> lines_;  // Of the tasks in this file.
  std::set<TaskId> added_;
  std::set<TaskId> renewed_;  // New, or with a newer record.
  std::map<TaskId, Edges> edges_;
};

}  // namespace

BeadsReport import_beads(Board& board, std::string_view lines, const Actor& actor) {
  board.require_plain_name("an actor", actor.name);
  BeadsReport report;
  const std::vector<Issue> issues = read_issues(lines, board.surroundings().redactor, report);
  BeadsImport import(board, actor, report);
  for (const Issue& issue : issues) import.take(issue);
  import.finish();
  std::ranges::stable_sort(report.problems, {}, &BeadsProblem::line);
  return report;
}

}  // namespace annals::board
