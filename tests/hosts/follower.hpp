// Follows one log over several readings, and merges its events by key as the store does.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hosts/hosts.hpp"
#include "support/scratch.hpp"

namespace annals::hosts {

using Texts = std::vector<std::string>;

// "kind: text", with a "!" after the kind of a failure.
inline std::string outline_of(const Event& event) {
  return std::string(name_of(event.kind)) + (event.failed ? "!: " : ": ") + event.text;
}

inline std::ostream& operator<<(std::ostream& out, const Event& event) {
  return out << outline_of(event);
}

struct Follower {
  std::string host;
  std::string path;
  Cursor cursor;
  SessionInfo session;
  std::vector<Event> events;
  std::vector<std::string> problems;  // "LINE: reason"
  std::map<std::string, std::int64_t> unknown_records;
  int repeats = 0;  // Events, other than model calls, whose key had been seen.
  int restarts = 0;
  int batches = 0;

  // With a new reader for each batch, so that every cursor is put to use.
  Follower& read() {
    for (bool is_last = false; !is_last; ++batches) {
      const Batch batch = host_named(host)->open(path, cursor)->next();
      for (const SessionEvents& found : batch.sessions) merge(found);
      for (const Problem& problem : batch.problems) {
        problems.push_back(std::to_string(problem.line) + ": " + problem.reason +
                           (problem.skipped ? "" : " (kept)"));
      }
      for (const auto& [type, count] : batch.unknown_records) unknown_records[type] += count;
      restarts += batch.restarted && cursor.offset + cursor.skip > 0 ? 1 : 0;
      cursor = batch.cursor;
      is_last = batch.is_last;
    }
    return *this;
  }

  void merge(const SessionEvents& found) {
    using Info = SessionInfo;
    for (const auto field : {&Info::host, &Info::id, &Info::cwd, &Info::title, &Info::remote,
                             &Info::branch, &Info::parent, &Info::agent_type}) {
      if (!(found.session.*field).empty()) session.*field = found.session.*field;
    }
    session.is_subagent = session.is_subagent || found.session.is_subagent;
    session.created = std::max(session.created, found.session.created);
    for (const Event& event : found.events) {
      const auto known = std::ranges::find(events, event.key, &Event::key);
      if (known == events.end()) {
        events.push_back(event);
      } else if (event.kind != EventKind::model_call) {
        ++repeats;
        if (event.revisable) *known = event;
      } else if (std::pair(event.tokens.total(), event.cost_nano_usd) >
                 std::pair(known->tokens.total(), known->cost_nano_usd)) {
        known->tokens = event.tokens;
        known->cost_nano_usd = event.cost_nano_usd;
      }
    }
  }

  [[nodiscard]] std::vector<Event> of_kind(EventKind kind) const {
    std::vector<Event> found = events;
    std::erase_if(found, [&](const Event& event) { return event.kind != kind; });
    return found;
  }

  [[nodiscard]] Texts outline() const {
    Texts lines;
    for (const Event& event : events) {
      if (event.kind != EventKind::model_call) lines.push_back(outline_of(event));
    }
    return lines;
  }

  [[nodiscard]] Tokens tokens() const {
    Tokens sum;
    for (const Event& event : events) sum += event.tokens;
    return sum;
  }

  // As the store would have it, if it had `other` first.
  [[nodiscard]] Follower without(const Follower& other) const {
    Follower rest = *this;
    std::erase_if(rest.events, [&](const Event& event) {
      return std::ranges::find(other.events, event.key, &Event::key) != other.events.end();
    });
    return rest;
  }
};

inline Follower read_log(std::string host, std::string_view content,
                         std::string_view name = "log.jsonl") {
  testing::Scratch scratch;
  return Follower{std::move(host), scratch.write(name, content)}.read();
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at)) {
    text.replace(at, from.size(), to);
    at += to.size();
  }
  return text;
}

}  // namespace annals::hosts
