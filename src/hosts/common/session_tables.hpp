// Catches up with a database of many sessions. It looks only at the sessions that are new or were
// written to since the last reading, and reads those whose mark has changed.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "hosts/common/database.hpp"
#include "hosts/common/transcript.hpp"

namespace annals::hosts {

// Each must be answered from an index, or from a table with one small row a session.
struct SessionQueries {
  const char* all;        // The id of every session.
  const char* watermark;  // One number that rises with each write.
  const char* since;      // The ids of the sessions that may have changed since watermark ?1.
};

// What one host's tables mean.
class SessionTables {
 public:
  SessionTables(db::ForeignDatabase& database, Transcript& transcript)
      : database_(&database), transcript_(&transcript) {}
  SessionTables(const SessionTables&) = delete;
  SessionTables& operator=(const SessionTables&) = delete;
  virtual ~SessionTables() = default;

  // Changes when the session does. It must cost much less than read().
  [[nodiscard]] virtual Hash mark(const std::string& id) = 0;
  // Of its own row alone, which can change with no new message. It is asked of every session.
  [[nodiscard]] virtual Hash row_mark(const std::string& /*id*/) { return 0; }
  // Adds all of the session. The transcript has been switched to it.
  virtual void read(const std::string& id) = 0;

 protected:
  [[nodiscard]] db::ForeignDatabase& database() { return *database_; }
  [[nodiscard]] Transcript& transcript() { return *transcript_; }

  // A hash of the first column of every row.
  [[nodiscard]] Hash hash_of(std::string_view sql, const std::string& id, Hash seed = 0);
  // `place` names a row of the current session, as "row 7 of messages".
  void report_damage(std::string_view place);

 private:
  db::ForeignDatabase* database_;
  Transcript* transcript_;
};

using TablesMaker = std::unique_ptr<SessionTables> (*)(db::ForeignDatabase&, Transcript&);

[[nodiscard]] std::unique_ptr<Reader> read_sessions(std::string_view host, const std::string& path,
                                                    const Cursor& cursor,
                                                    const SessionQueries& queries,
                                                    TablesMaker make);

template <class Tables>
[[nodiscard]] std::unique_ptr<SessionTables> make_tables(db::ForeignDatabase& database,
                                                         Transcript& transcript) {
  return std::make_unique<Tables>(database, transcript);
}

}  // namespace annals::hosts
