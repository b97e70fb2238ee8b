// The board's rules once more, as plainly as they can be put: no counters, no log, no index.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "board/pages.hpp"

namespace annals::board {

// Each action returns "ok" or the code of its refusal. Ids are places in the lists, from 1.
struct Model {
  struct Job {
    std::string lead;
    std::string run;
    std::int64_t priority = 0;
    std::set<TaskId> after;
    Status status = Status::open;
    std::string owner;
    FactId rejected_after = 0;
    [[nodiscard]] bool is_finished() const {
      return status == Status::accepted || status == Status::cancelled;
    }
  };

  std::vector<Job> jobs;
  std::vector<Fact> facts;
  std::vector<Handoff> handoffs;

  Job& job(TaskId id) { return jobs.at(id - 1); }
  [[nodiscard]] bool has(TaskId id) const { return id >= 1 && id <= std::ssize(jobs); }

  bool is_open_blocker(const Fact& fact) {
    return fact.kind == FactKind::blocker &&
           std::ranges::find(facts, fact.id, &Fact::resolves) == facts.end();
  }
  bool is_blocked(TaskId id) {
    return std::ranges::any_of(
        facts, [&](const Fact& fact) { return fact.task == id && is_open_blocker(fact); });
  }
  bool waits(TaskId id) {
    return std::ranges::any_of(job(id).after,
                               [&](TaskId other) { return !job(other).is_finished(); });
  }
  bool reaches(TaskId from, TaskId to) {
    return from == to ||
           std::ranges::any_of(job(from).after, [&](TaskId other) { return reaches(other, to); });
  }
  bool is(TaskId id, const std::set<Status>& statuses) { return statuses.contains(job(id).status); }
  bool holds(TaskId id, const std::string& actor) {
    return actor == job(id).lead || actor == job(id).owner;
  }

  std::string move(TaskId id, Status status) {
    job(id).status = status;
    return "ok";
  }

  std::string edit(TaskId id, TaskId after, std::int64_t priority, const std::string& actor) {
    if (actor != job(id).lead) return "not_lead";
    if (job(id).is_finished()) return "wrong_status";
    if (reaches(after, id)) return "bad_input";
    job(id).after.insert(after);
    job(id).priority = priority;
    return "ok";
  }

  std::string claim(TaskId id, const std::string& actor) {
    if (!is(id, {Status::open, Status::rejected, Status::claimed})) return "wrong_status";
    if (!job(id).owner.empty() && job(id).owner != actor) return "conflict";
    if (!is(id, {Status::claimed}) && waits(id)) return "blocked";
    job(id).owner = actor;
    return move(id, Status::claimed);
  }

  // To nobody, it is a release.
  std::string reassign(TaskId id, const std::string& to, const std::string& actor) {
    if (!holds(id, actor)) return "not_lead";
    if (!is(id, {Status::claimed, Status::rejected})) return "wrong_status";
    job(id).owner = to;
    if (!to.empty())
      handoffs.push_back({.id = std::ssize(handoffs) + 1, .task = id, .run = job(id).run});
    return move(id, to.empty() && is(id, {Status::claimed}) ? Status::open : job(id).status);
  }

  std::string submit(TaskId id, const std::string& actor) {
    if (!holds(id, actor)) return "not_lead";
    return is(id, {Status::open, Status::claimed}) ? move(id, Status::submitted) : "wrong_status";
  }

  std::string accept(TaskId id, bool is_waived, const std::string& actor) {
    if (actor != job(id).lead) return "not_lead";
    if (!is(id, {Status::submitted})) return "wrong_status";
    if (is_blocked(id) || waits(id)) return "blocked";
    const bool has_evidence = std::ranges::any_of(facts, [&](const Fact& fact) {
      return fact.task == id && fact.id > job(id).rejected_after &&
             fact.confidence != Confidence::refuted &&
             (fact.kind == FactKind::fact || fact.kind == FactKind::artifact || !fact.path.empty());
    });
    return has_evidence || is_waived ? move(id, Status::accepted) : "evidence_missing";
  }

  std::string reject(TaskId id, const std::string& actor) {
    if (actor != job(id).lead) return "not_lead";
    if (!is(id, {Status::submitted, Status::accepted, Status::cancelled})) return "wrong_status";
    job(id).rejected_after = std::ssize(facts);
    return move(id, Status::rejected);
  }

  std::string cancel(TaskId id, const std::string& actor) {
    if (!holds(id, actor)) return "not_lead";
    return job(id).is_finished() ? "wrong_status" : move(id, Status::cancelled);
  }

  std::string add(Fact fact) {
    if (fact.resolves != 0) {
      if (fact.resolves > std::ssize(facts)) return "bad_input";
      const Fact& target = facts.at(fact.resolves - 1);
      if (target.kind != FactKind::blocker || target.task != fact.task || target.run != fact.run ||
          fact.kind != FactKind::decision || fact.confidence == Confidence::refuted)
        return "bad_input";
    } else if (fact.task != 0 && job(fact.task).is_finished() && fact.kind != FactKind::blocker) {
      return "wrong_status";
    }
    fact.id = std::ssize(facts) + 1;
    facts.push_back(fact);
    return "ok";
  }

  // In the list's order.
  std::vector<std::int64_t> members(const Selection& selection) {
    std::vector<std::int64_t> ids;
    const auto take = [&](std::int64_t id, TaskId task, const std::string& run, bool is_member) {
      if (is_member && (selection.task == 0 || task == selection.task) &&
          selection.run.value_or(run) == run)
        ids.insert(ids.begin(), id);
    };
    const List list = selection.list;
    for (TaskId id = 1; has(id); ++id) {
      const bool is_ready = is(id, {Status::open, Status::rejected}) && job(id).owner.empty() &&
                            !is_blocked(id) && !waits(id);
      take(id, 0, job(id).run,
           (list == List::tasks && !job(id).is_finished()) || (list == List::ready && is_ready));
    }
    for (const Fact& fact : facts) {
      const bool is_late = fact.task != 0 && job(fact.task).is_finished();
      take(fact.id, fact.task, fact.run,
           list == List::facts || ((list == List::blockers || (list == List::late && is_late)) &&
                                   is_open_blocker(fact)));
    }
    for (const Handoff& handoff : handoffs)
      take(handoff.id, handoff.task, handoff.run, list == List::handoffs);
    if (list == List::ready)
      std::ranges::sort(ids, {}, [&](TaskId id) { return std::pair(job(id).priority, id); });
    return ids;
  }

  [[nodiscard]] std::int64_t highest_id(List list) const {
    if (list == List::handoffs) return std::ssize(handoffs);
    return list <= List::ready ? std::ssize(jobs) : std::ssize(facts);
  }
};

}  // namespace annals::board
