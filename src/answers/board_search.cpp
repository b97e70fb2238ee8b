#include "answers/board_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "board/tables.hpp"
#include "search/matcher.hpp"

namespace annals::answers {
namespace {

constexpr std::size_t letters_of_a_stem = 4;
constexpr std::size_t max_words_in_sql = 12;
constexpr int max_rows_checked = 300;

// The start of the word, which its other forms share. Only letters and digits, so it is safe in
// SQL.
std::string stem_of(std::string_view word) {
  const auto* const end = std::ranges::find_if_not(word, is_alnum);
  return to_lower(std::string_view(word.begin(), end).substr(0, letters_of_a_stem));
}

// The board has no index of words, so SQL only narrows the rows down, by how many stems they hold.
std::vector<std::int64_t> likely_rows(board::Store& store, const board::Scope& scope,
                                      const search::Query& query, std::string_view table,
                                      std::string_view text) {
  std::vector<std::string> tests;
  for (const search::QueryWord& word :
       std::span(query.words).first(std::min(query.words.size(), max_words_in_sql)))
    tests.push_back(fmt::format("CASE WHEN {} {} '%{}%' THEN 1 ELSE 0 END", text,
                                store.db().server() != nullptr ? "ILIKE" : "LIKE",
                                stem_of(word.text)));
  // LIKE does not ignore accents, so a text that is not all ASCII is always checked.
  const std::string bytes =
      fmt::format(fmt::runtime(store.db().server() != nullptr ? "octet_length({})"
                                                              : "length(CAST({} AS BLOB))"),
                  text);
  const std::vector<std::int64_t> boards(scope.boards.begin(), scope.boards.end());  // As stored.
  return store.db().integers(fmt::format(
      "SELECT id FROM (SELECT id, {} AS stems, {} > length({}) AS has_accents FROM {} WHERE {}) "
      "AS counted WHERE stems > 0 OR has_accents ORDER BY stems DESC, id DESC LIMIT {}",
      join(tests, " + "), bytes, text, table,
      scope.is_everything ? "TRUE" : fmt::format("board IN ({})", fmt::join(boards, ", ")),
      max_rows_checked));
}

}  // namespace

std::vector<BoardHit> search_board(board::Store& store, const board::Scope& scope,
                                   const std::string& text, std::size_t limit) {
  const search::Query query = search::parse_query(text);
  if (query.words.empty() || (scope.boards.empty() && !scope.is_everything)) return {};
  search::Matcher matcher(query);
  std::vector<std::pair<int, BoardHit>> found;
  const auto consider = [&](BoardHit hit, const std::string& words) {
    std::optional<search::TextMatch> match = matcher.match(words);
    const int count = match ? std::popcount(match->words) : 0;
    if (!match || 2 * std::ptrdiff_t{count} < std::ssize(query.words)) return;
    hit.snippet = std::move(match->snippet);
    found.emplace_back(count, std::move(hit));
  };
  for (const board::TaskId id : likely_rows(store, scope, query, "tasks", "title || ' ' || note")) {
    const board::Task task = load_task(store, id);
    consider({.task = id,
              .label = fmt::format("task {}, {}", id, name_of(task.status)),
              .time = task.updated},
             task.note.empty() ? task.title : task.title + ": " + task.note);
  }
  for (const board::FactId id : likely_rows(store, scope, query, "facts", "text")) {
    const board::Fact fact = load_fact(store, id);
    const bool is_refuted = fact.confidence == board::Confidence::refuted;
    consider(
        {.task = fact.task,
         .fact = id,
         .label = fmt::format("{} {}{}", name_of(fact.kind), id, is_refuted ? ", refuted" : ""),
         .time = fact.time},
        fact.text);
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const auto& one) { return std::pair(one.first, one.second.time); });
  std::vector<BoardHit> hits;
  for (auto& [count, hit] : std::span(found).first(std::min(found.size(), limit)))
    hits.push_back(std::move(hit));
  return hits;
}

}  // namespace annals::answers
