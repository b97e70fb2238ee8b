// A host's database, which stays open in WAL mode as the host's does, and what is read from it.
#pragma once

#include <gtest/gtest.h>
#include <sqlite3.h>

#include <memory>
#include <string>

#include "hosts/follower.hpp"

namespace annals::hosts {

class HostDatabase {
 public:
  HostDatabase(const std::string& path, const std::string& script) {
    sqlite3* opened = nullptr;
    sqlite3_open(path.c_str(), &opened);
    handle_.reset(opened);
    run("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;" + script);
  }

  void run(const std::string& sql) {
    ASSERT_EQ(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr), SQLITE_OK)
        << sqlite3_errmsg(handle_.get());
  }

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close};
};

// Each session of a log by its id.
inline std::map<std::string, Follower> sessions_in(const std::string& host,
                                                   const std::string& path) {
  std::map<std::string, Follower> sessions;
  const std::unique_ptr<Reader> reader = host_named(host)->open(path, {});
  for (bool is_last = false; !is_last;) {
    const Batch batch = reader->next();
    for (const SessionEvents& found : batch.sessions) sessions[found.session.id].merge(found);
    is_last = batch.is_last;
  }
  return sessions;
}

// "path: old -> new" for each edit.
inline Texts edits_in(const Follower& log) {
  Texts lines;
  for (const Event& event : log.events) {
    for (const FileEdit& edit : event.edits) {
      lines.push_back(edit.path + ": " + std::string(edit.before.in(event.ranged_text())) + " -> " +
                      std::string(edit.after.in(event.ranged_text())));
    }
  }
  return lines;
}

inline Texts prompts_in(const Follower& log) {
  Texts texts;
  for (const Event& prompt : log.of_kind(EventKind::prompt)) texts.push_back(prompt.text);
  return texts;
}

}  // namespace annals::hosts
