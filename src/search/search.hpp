// Search over the stored events: ranked by words and meaning, or a scan for a literal or a pattern.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/os/stop.hpp"
#include "base/pattern.hpp"
#include "history/store/sessions.hpp"

namespace annals::search {

enum class SearchMode : std::uint8_t { words, literal, regex, list };

struct EventFilter {
  std::vector<EventKind> kinds;  // Empty: any.
  std::string tool;              // In any case.
  std::string file;              // A path, or its last components, or a folder.
  bool failed_only = false;
  Time since = 0;
  Time until = 0;

  // The first reads no block, so it is tried first. An event must pass both.
  [[nodiscard]] bool admits(const history::EntryMeta& meta) const;
  [[nodiscard]] bool admits(const Event& event) const;
};

struct SearchRequest {
  std::string query;
  SearchMode mode = SearchMode::words;
  bool ignore_case = false;  // Words always do.
  history::SessionFilter sessions;
  EventFilter events;
  std::size_t limit = 10;
  // Zero is no cap. The default is two for words, and none for a scan or within one session.
  std::optional<std::size_t> per_session;
  std::string models_folder;  // Empty: rank by words alone.
  // Such a word is not taken for a misspelling. May be empty.
  std::function<bool(const std::string& word)> is_known_elsewhere;
  std::string page;  // A result's next_page.
  Stop stop;
};

struct Snippet {
  std::string text;
  std::vector<TextRange> highlights;
};

struct Hit {
  history::SessionId session = 0;
  std::int64_t seq = 0;
  EventKind kind = EventKind::notice;
  Time time = 0;
  std::string tool;
  bool failed = false;
  Snippet snippet;
  float score = 0;  // Only to compare the hits of one ranking.
};

// What one way of searching found.
struct Findings {
  std::vector<Hit> hits;
  std::int64_t sessions_checked = 0;
  std::int64_t blocks_read = 0;
  StopReason stopped = StopReason::none;
  std::uint64_t unknown_words = 0;  // A bit for each word of the query that no event has.
  bool has_query_in_a_row = false;  // A leading hit has all its words, one after the other.
};

struct Correction {
  std::string typed;
  std::string meant;
};

// What the model did for a search. The numbers index the names in JSON.
enum class Ranking : std::uint8_t { words, reranked, meaning };

struct SearchResult {
  Ranking ranking = Ranking::words;
  std::optional<Error> model_fault;  // For which it fell back to words.
  std::vector<Correction> corrections;
  Findings findings;
  SearchMode mode = SearchMode::words;  // Literal, if words found nothing.
  std::int64_t sessions_in_all = 0;
  std::string next_page;  // Empty at the end.
};

// Reads no block of a session outside the request's scope. Call it in a snapshot.
[[nodiscard]] SearchResult search(history::Store& store, const SearchRequest& request);

}  // namespace annals::search
