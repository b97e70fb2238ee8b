// The part of an import that runs on all cores: a reader's batch is placed, redacted, analysed
// and compressed, so that the one writer has little left to do.
#pragma once

#include <array>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "history/placement.hpp"
#include "history/sources.hpp"
#include "history/word_index.hpp"
#include "logs/reader.hpp"
#include "redact/redactor.hpp"

namespace annals::history {

// What follows from a session's folder.
struct Site {
  Placement placement;  // Redacted.
  redact::Redactor redactor;
  bool is_excluded = false;
};

// Safe to share between threads.
class Sites {
 public:
  explicit Sites(Store& store);

  // Throws if the workspace's annals.toml is not valid: its sessions must not be stored without
  // its rules.
  [[nodiscard]] const Site& of(const logs::SessionInfo& session);
  [[nodiscard]] const redact::Redactor& user_redactor() const { return user_redactor_; }

 private:
  const Config* config_;
  Placer placer_;
  redact::Redactor user_redactor_;
  std::mutex mutex_;
  std::map<std::array<std::string, 3>, Site> by_folders_and_remote_;
};

struct PreparedSession {
  logs::SessionInfo info;
  const Site* site = nullptr;
  std::vector<Entry> entries;
  std::vector<PackedBlock> blocks;
};

struct PreparedBatch {
  std::vector<PreparedSession> sessions;
  LogNotes notes;
  ReadPosition position;
  bool restarted = false;
  bool is_last = true;
};

// `calls` carries on from the log's previous batch.
[[nodiscard]] PreparedBatch prepare(logs::Batch batch, Sites& sites, OpenCalls& calls,
                                    TermCounter& counter);

}  // namespace annals::history
