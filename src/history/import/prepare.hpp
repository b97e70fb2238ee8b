// The part of an import that runs on all cores: a reader's batch is placed, redacted, analysed
// and compressed, so that the one writer has little left to do.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "history/import/exclusions.hpp"
#include "history/import/placement.hpp"
#include "history/import/sources.hpp"
#include "history/index/word_index.hpp"
#include "hosts/common/reader.hpp"
#include "redact/redactor.hpp"

namespace annals::history {

// What follows from a session's folder.
struct WorkspacePolicy {
  Placement placement;  // Redacted.
  redact::Redactor redactor;
  std::optional<Exclusion> exclusion;
};

// Safe to share between threads.
class WorkspacePolicies {
 public:
  explicit WorkspacePolicies(Store& store, const Workspace& caller = {});

  // Throws if the workspace's annals.toml is not valid: its sessions must not be stored without
  // its rules.
  [[nodiscard]] const WorkspacePolicy& of(const SessionInfo& session);
  // Of a folder that a session has moved to. Null if it is not excluded.
  [[nodiscard]] const Exclusion* exclusion_of(const std::string& folder);
  // For a stored session's workspace. Throws as of() does.
  [[nodiscard]] const redact::Redactor& redactor_of(WorkspaceId id);
  [[nodiscard]] const redact::Redactor& user_redactor() const { return user_redactor_; }
  [[nodiscard]] const hosts::IdsByAlias& known_ids() const { return known_ids_; }

 private:
  const redact::Redactor& redactor_of(const Workspace& workspace);
  WorkspacePolicy policy_at(Placement placement, const SessionInfo& session);

  const Config* config_;
  WorkspaceResolver resolver_;
  redact::Redactor user_redactor_;
  hosts::IdsByAlias known_ids_;

  std::mutex mutex_;  // For all below.
  Exclusions exclusions_;
  // By the two folders and the remote that a log names, and by any earlier workspace there.
  std::map<std::tuple<std::string, std::string, std::string, WorkspaceId>, WorkspacePolicy>
      policies_;
  std::map<std::string, std::optional<Exclusion>> moves_;
  std::map<WorkspaceId, redact::Redactor> redactors_;
};

struct PreparedSession {
  SessionInfo info;
  const WorkspacePolicy* policy = nullptr;
  // Of its folder, or of one that it moved to. The entries end where it did so.
  const Exclusion* exclusion = nullptr;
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
[[nodiscard]] PreparedBatch prepare(hosts::Batch batch, WorkspacePolicies& policies,
                                    OpenCalls& calls, TermCounter& counter);

}  // namespace annals::history
