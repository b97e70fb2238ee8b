// Where an error was seen before, and what was done until the same command passed.
#pragma once

#include "base/os/stop.hpp"
#include "history/index/error_text.hpp"
#include "history/store/sessions.hpp"

namespace annals::answers {

struct Fix {
  history::Session session;
  std::int64_t failed_seq = 0;
  std::int64_t passed_seq = 0;
  Time time = 0;
  std::string command;  // That failed, and then passed.
  // What succeeded between the failure and the pass.
  std::vector<std::string> commands;
  std::vector<std::string> files;

  [[nodiscard]] bool has_steps() const { return !commands.empty() || !files.empty(); }
};

struct FixRequest {
  history::Scope scope;
  history::ErrorLine error;
  std::size_t limit = 0;
  // Only this machine's own logs, and only lines that end with the error's words.
  bool is_strict = false;
  Stop stop;
};

// The newest first, but those that passed on a plain retry come last. Call it in a snapshot.
[[nodiscard]] std::vector<Fix> find_fixes(history::Store& store, const FixRequest& request);

}  // namespace annals::answers
