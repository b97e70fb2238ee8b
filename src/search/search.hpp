// Search over the stored events: ranked words, or a scan for a literal or a pattern.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/os/stop.hpp"
#include "base/pattern.hpp"
#include "history/store/sessions.hpp"

namespace annals::search {

enum class SearchMode : std::uint8_t { words, literal, regex };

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
  std::string page;  // A result's next_page.
  Stop stop;
};

struct Snippet {
  std::string text;
  std::vector<Span> highlights;
};

struct Hit {
  history::SessionId session = 0;
  std::int64_t seq = 0;
  EventKind kind = EventKind::notice;
  Time time = 0;
  std::string tool;
  bool failed = false;
  Snippet snippet;
};

// What one way of searching found.
struct Findings {
  std::vector<Hit> hits;
  std::int64_t sessions_checked = 0;
  std::int64_t blocks_read = 0;
  StopReason stopped = StopReason::none;
};

struct SearchResult {
  Findings findings;
  SearchMode mode = SearchMode::words;  // Literal, if words found nothing.
  std::int64_t sessions_in_all = 0;
  std::string next_page;  // Empty at the end.
};

// Reads no block of a session outside the request's scope. Call it in a snapshot.
[[nodiscard]] SearchResult search(history::Store& store, const SearchRequest& request);

}  // namespace annals::search
