#include "board/authority.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"

namespace annals::board {
namespace {

bool leads(const Actor& actor, const Task& task) {
  return actor.leads_all || actor.name == task.lead;
}

// The hint for a task that is in the wrong status.
std::string next_step(const Task& task) {
  switch (task.status) {
    case Status::open:
      return fmt::format("annals task claim {0}, and when the work is done, annals task submit {0}",
                         task.id);
    case Status::claimed:
      return fmt::format("when the work is done, annals task submit {}", task.id);
    case Status::submitted:
      return fmt::format(
          "its lead decides: annals task accept {0}, or annals task reject {0} --reason \"...\"",
          task.id);
    case Status::rejected:
      return fmt::format("annals task claim {} takes it up again", task.id);
    default:
      return fmt::format("its lead can reopen it: annals task reject {} --reason \"...\"", task.id);
  }
}

}  // namespace

void require_lead(const Task& task, const Actor& actor, std::string_view action) {
  if (leads(actor, task)) return;
  throw Error(
      ErrorCode::not_lead,
      fmt::format("task {} cannot be {} by {}: its lead is {}", task.id, action, actor.name,
                  task.lead),
      fmt::format(
          "ask the lead or a person at a terminal; if the lead has gone, annals task lead {}",
          task.id));
}

void require_owner_or_lead(const Task& task, const Actor& actor, std::string_view action) {
  if (actor.name == task.owner || leads(actor, task)) return;
  throw Error(
      ErrorCode::not_lead,
      fmt::format("task {} cannot be {} by {}: its lead is {}, and {}", task.id, action, actor.name,
                  task.lead, task.owner.empty() ? "it has no owner" : "its owner is " + task.owner),
      task.owner.empty() ? fmt::format("annals task claim {} makes it yours", task.id)
                         : "ask one of them");
}

void require_status(const Task& task, std::initializer_list<Status> allowed,
                    std::string_view action) {
  if (std::ranges::find(allowed, task.status) != allowed.end()) return;
  throw Error(ErrorCode::wrong_status,
              fmt::format("task {} cannot be {}: it is {}", task.id, action, name_of(task.status)),
              next_step(task));
}

void require_pending(const Task& task, std::string_view action) {
  require_status(task, {Status::open, Status::claimed, Status::submitted, Status::rejected},
                 action);
}

}  // namespace annals::board
