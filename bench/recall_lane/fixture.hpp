// Seeded histories of Claude Code logs, with what is known to be in them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "events/event.hpp"
#include "harness/contest.hpp"
#include "harness/peers.hpp"
#include "recall_lane/questions.hpp"

namespace annals::bench {

// Each occurs only where it was planted, except the common word.
inline constexpr const char* rare_word = "quokkafish";
inline constexpr const char* common_word = "the";
inline constexpr const char* planted_literal = "pool.drain(4711)";
inline constexpr const char* planted_pattern = "E[0-9]{4}-[a-z]+-late";
// These two come with each planted literal. The error's words are common ones.
inline constexpr const char* planted_error = "error: the request state has no config value";
inline constexpr const char* planted_file = "src/db/index.ts";
inline constexpr const char* decoy_workspace = "/projects/decoy";
inline constexpr const char* main_workspace = "/projects/p0";

// Sorted "SESSION COUNT" rows: how many lines, and so events, of each log match.
using CountsBySession = std::map<std::string, std::int64_t>;
[[nodiscard]] Rows rows_of(const CountsBySession& counts);

struct Fixture {
  std::string label;
  std::string home;
  std::string decoded_text;  // A file of "SESSION", NUL, text, NUL for each event.
  std::int64_t log_bytes = 0;
  std::int64_t text_bytes = 0;
  std::int64_t sessions = 0;
  std::int64_t events = 0;
  Tokens tokens;
  Hash hash = 0;  // Of all the logs.

  CountsBySession rare;
  CountsBySession rare_in_main_workspace;
  CountsBySession common;
  CountsBySession literal;
  CountsBySession pattern;
  std::vector<Question> questions;
  std::string last_log;  // Its path.
  std::string last_session;

  [[nodiscard]] std::string logs() const { return home + "/.claude/projects"; }
  [[nodiscard]] std::string store() const { return store_in(home); }
  [[nodiscard]] std::string description() const;
};

// Sessions of very different sizes, in several workspaces.
[[nodiscard]] Fixture make_history(const std::string& home, std::string label, std::int64_t bytes);
// One session, of at least this many bytes and exactly this many events. Either may be zero.
[[nodiscard]] Fixture make_one_session(const std::string& home, std::int64_t bytes,
                                       std::int64_t events);

// A further prompt for the last log. Returns the line's length.
std::int64_t append_prompt(const Fixture& fixture, const std::string& text);

}  // namespace annals::bench
