#include "board/pages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace annals::board {
namespace {

struct ListShape {
  const char* table;
  const char* indexes;  // How their names begin.
  // One query is run for each, so that each reads one range of an index. They repeat the partial
  // indexes' conditions literally, or SQLite would not use those.
  std::vector<const char*> conditions;
};

ListShape shape_of(List list) {
  constexpr const char* late = "standing = 2 AND standing != 0";  // Standing::late.
  switch (list) {
    case List::tasks:
      return {"tasks", "pending", {"status < 4"}};  // Neither accepted nor cancelled.
    case List::ready:
      return {"tasks", "ready", {"is_ready = 1"}};
    case List::late:
      return {"facts", "blockers", {late}};
    case List::blockers:
      return {"facts", "blockers", {"standing = 1 AND standing != 0", late}};
    case List::facts:
      return {"facts", "facts", {"TRUE"}};
    default:
      return {"handoffs", "handoffs", {"TRUE"}};
  }
}

// Named, so that the cost of a page does not depend on the version of SQLite.
std::string index_for(const Selection& selection, const ListShape& shape) {
  if (selection.task != 0)
    return fmt::format("{}_by_task{}", shape.indexes, selection.run ? "_and_run" : "");
  return fmt::format("{}_by_{}", shape.indexes, selection.run ? "run" : "board");
}

// Parameters: ?1 board or task, ?2 run, ?3 highest id, ?4 to ?6 the last Place, ?7 limit.
// `id + 0` keeps the planner from using the ceiling as an index range in the ready list.
std::string members_sql(const Selection& selection, const char* table, const char* condition,
                        std::string_view index) {
  const bool is_ready = selection.list == List::ready;
  return fmt::format(
      "SELECT {}, id FROM {} {}{} WHERE {} = ?1 AND {} AND {} AND {} LIMIT ?7",
      is_ready ? "priority, created" : "0, 0", table, index.empty() ? "" : "INDEXED BY ", index,
      selection.task != 0 ? "task" : "board", condition, selection.run ? "run = ?2" : "TRUE",
      is_ready
          ? "id + 0 <= ?3 AND (priority, created, id) > (?4, ?5, ?6) ORDER BY priority, created, id"
          : "id <= ?3 ORDER BY id DESC");
}

std::string checksum_of(std::string_view fields, Hash subject) {
  return fmt::format("{:010x}", hash_text(fields, subject) >> 24);
}

// Parses a token: ceiling.changes_seen.priority.created.id.checksum
// The checksum covers `subject`, so a token of another list is refused.
Walk walk_in(std::string_view token, Hash subject) {
  const std::string_view fields = token.substr(0, token.rfind('.'));
  std::vector<std::int64_t> numbers;
  for (const std::string_view field : split(fields, '.'))
    numbers.push_back(parse_integer(field).value_or(0));
  if (numbers.size() != 5 || numbers[4] <= 0 ||
      token.substr(fields.size() + 1) != checksum_of(fields, subject)) {
    throw Error(ErrorCode::bad_input,
                "this page token is damaged, or belongs to another view, task, run or workspace",
                "give it with the flags of the page before, or start again without --page");
  }
  return {.ceiling = numbers[0],
          .changes_seen = numbers[1],
          .last = {.priority = numbers[2], .created = numbers[3], .id = numbers[4]}};
}

void require_unchanged(Store& store, const Scope& scope, const Selection& selection,
                       const Walk& walk) {
  db::Rows changes = store.db().query(
      "SELECT board, task, run FROM changes WHERE id > ? AND list = ? AND member <= ?",
      walk.changes_seen, selection.list, walk.ceiling);
  while (changes.next()) {
    if (scope.holds(changes.hash(0)) &&
        (selection.task == 0 || selection.task == changes.integer(1)) &&
        (!selection.run || *selection.run == changes.bytes(2))) {
      throw Error(ErrorCode::page_changed, "the list has changed since its first page",
                  "start again without --page");
    }
  }
}

}  // namespace

std::vector<Place> members_after(Store& store, const Scope& scope, const Selection& selection,
                                 const Walk& walk, std::size_t limit,
                                 std::optional<std::string_view> index) {
  const bool is_ready = selection.list == List::ready;
  const bool has_begun = walk.last.id != 0;
  const ListShape shape = shape_of(selection.list);
  const std::string run = selection.run.value_or("");
  const std::vector<Hash> holders =
      selection.task != 0 ? std::vector{static_cast<Hash>(selection.task)} : scope.boards;
  if (store.db().server() != nullptr) index = "";  // PostgreSQL has no INDEXED BY.
  // The ready list goes on after its last Place, and the others below their last id.
  const std::int64_t highest_id = has_begun && !is_ready ? walk.last.id - 1 : walk.ceiling;
  const std::int64_t last_priority = has_begun ? walk.last.priority : -1;
  // Each query returns its own first `limit` rows; they are merged and cut below.
  std::vector<Place> members;
  for (const char* condition : shape.conditions) {
    const std::string sql =
        members_sql(selection, shape.table, condition, index.value_or(index_for(selection, shape)));
    for (const Hash holder : holders) {
      db::Rows rows = store.db().query(sql, holder, run, highest_id, last_priority,
                                       walk.last.created, walk.last.id, limit);
      while (rows.next()) members.push_back({rows.integer(0), rows.integer(1), rows.integer(2)});
    }
  }
  std::ranges::sort(
      members, [is_ready](const Place& a, const Place& b) { return is_ready ? a < b : b < a; });
  members.resize(std::min(members.size(), limit));
  return members;
}

Totals::Totals(Store& store, const Scope& scope, TaskId task,
               const std::optional<std::string>& run) {
  const std::string runs = run_key(run);
  for (const BoardId board : scope.boards) {
    db::Rows rows = store.db().query(
        "SELECT counter, value FROM counts WHERE board = ? AND task = ? AND run = ?", board, task,
        runs);
    while (rows.next()) counts_.at(static_cast<std::size_t>(rows.integer(0))) += rows.integer(1);
  }
}

std::int64_t Totals::of(List list) const {
  constexpr std::array counters{Counter::ready, Counter::late, Counter::blockers, Counter::facts,
                                Counter::handoffs};
  if (list != List::tasks) return of(counters.at(static_cast<std::size_t>(list) - 1));
  return of(Status::open) + of(Status::claimed) + of(Status::submitted) + of(Status::rejected);
}

std::string Page::token_after(std::size_t count) const {
  if (count == 0 || (count == members.size() && !has_more)) return {};
  const Place& last = members.at(count - 1);
  const std::string fields = fmt::format("{}.{}.{}.{}.{}", walk.ceiling, walk.changes_seen,
                                         last.priority, last.created, last.id);
  return fields + "." + checksum_of(fields, subject);
}

Page read_page(Store& store, const Scope& scope, const Selection& selection, std::string_view token,
               std::size_t limit, std::optional<std::string_view> index) {
  Page page{.subject = hash_text(fmt::format("{} {} {}", static_cast<int>(selection.list),
                                             selection.task, run_key(selection.run)),
                                 scope.is_everything ? 0 : scope.own())};
  if (token.empty()) {
    page.walk.ceiling = last_id_in(store, shape_of(selection.list).table);
  } else {
    page.walk = walk_in(token, page.subject);
    require_unchanged(store, scope, selection, page.walk);
  }
  page.walk.changes_seen = last_id_in(store, "changes");
  page.members = members_after(store, scope, selection, page.walk, limit + 1, index);
  page.has_more = page.members.size() > limit;
  if (page.has_more) page.members.pop_back();
  page.total = Totals(store, scope, selection.task, selection.run).of(selection.list);
  return page;
}

}  // namespace annals::board
