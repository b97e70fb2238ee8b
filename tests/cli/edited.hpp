// A repository in which sessions edit files.
#pragma once

#include <fmt/core.h>

#include "cli/agent.hpp"

namespace annals::testing {

struct Edited : Agent {
  Edited() { git(project(), {"init", "-q", "-b", "main"}); }

  // Each begins a day after the one before.
  ClaudeLog begin(const std::string& id, const std::string& prompt, const std::string& cwd = "") {
    return ClaudeLog(id, cwd.empty() ? project() : cwd,
                     fmt::format("2026-03-{:02}T09:00:00Z", ++days_))
        .prompt(prompt);
  }

  ClaudeLog& edit(ClaudeLog& log, const std::string& file, const std::string& before,
                  const std::string& after, bool fails = false) {
    return use_tool(log, "Edit",
                    {{"file_path", whole(file)}, {"old_string", before}, {"new_string", after}}, "",
                    fails);
  }

  ClaudeLog& create(ClaudeLog& log, const std::string& file, const std::string& text) {
    return use_tool(log, "Write", {{"file_path", whole(file)}, {"content", text}}, "");
  }

  ClaudeLog& use_tool(ClaudeLog& log, const char* tool, const Json& input,
                      const std::string& result, bool fails = false) {
    const std::string id = fmt::format("call{}", ++calls_);
    return log.call(id, tool, input.dump()).result(id, result, fails);
  }

  // A session that only writes this file.
  void created_by(const std::string& id, const std::string& file, const std::string& text) {
    ClaudeLog log = begin(id, "Please write " + file + " for " + id);
    save(create(log, file, text));
  }

  void put(const std::string& file, const std::string& text) { write("project/" + file, text); }

  void commit(const std::string& subject) {
    git(project(), {"add", "-A"});
    git(project(), {"commit", "-qm", subject});
  }

  // Each line's session, or "-".
  std::string authors(const std::string& file) {
    Words sessions;
    const Output blame = ask({"blame", file});
    for (const json::Value line : blame.json["lines"].items())
      sessions.emplace_back(line["session"].is_text() ? line["session"].text() : "-");
    return join(sessions, " ");
  }

 private:
  [[nodiscard]] std::string whole(const std::string& file) const {
    return file.starts_with('/') ? file : project() + "/" + file;
  }

  int days_ = 0;
  int calls_ = 0;
};

inline const std::string open_line = "def open_ledger(path, retries):\n";
inline const std::string read_line = "    entries = read_entries(path, limit=retries)\n";
inline const std::string sort_line = "    entries.sort(key=lambda entry: entry.booked_at)\n";
inline const std::string return_line = "    return Ledger(entries, currency='EUR')\n";
inline const std::string ledger = open_line + read_line + sort_line + return_line;

}  // namespace annals::testing
