// Which stored fields are redacted, and by which rules.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "events/event.hpp"
#include "history/import/placement.hpp"
#include "redact/redactor.hpp"

namespace annals::history {

// The built-in rules, the user's, and those in the annals.toml of the workspace and its worktrees.
[[nodiscard]] redact::Redactor redactor_for(const Config& config, const std::string& workspace);
[[nodiscard]] redact::Redactor redactor_for(const Config& config,
                                            const std::vector<std::string>& workspaces);

// If the workspace's file is broken, adds to `faults` and returns the user's rules alone.
[[nodiscard]] redact::Redactor valid_rules_for(const Config& config, const std::string& workspace,
                                               std::vector<std::string>& faults);

// These return the number of secrets replaced. They leave only the host's ids, which look random
// by design.
std::size_t redact_fields(const redact::Redactor& redactor, Event& event);
std::size_t redact_fields(const redact::Redactor& redactor, SessionInfo& info);

// How many secrets have been replaced, counted in the fields that every reader's version gives.
[[nodiscard]] std::size_t markers_in(const Event& event);

// Today's rules for each stored workspace.
class WorkspaceRules {
 public:
  explicit WorkspaceRules(Store& store) : store_(&store), resolver_(store) {}

  // Where a repository's file is broken, the user's rules still apply.
  [[nodiscard]] const redact::Redactor& of(WorkspaceId id);
  [[nodiscard]] const std::vector<std::string>& faults() const { return faults_; }

 private:
  Store* store_;
  WorkspaceResolver resolver_;
  std::map<WorkspaceId, redact::Redactor> redactors_;
  std::vector<std::string> faults_;
};

struct RedactionReport {
  std::int64_t sessions = 0;  // That were stored under other rules than today's.
  std::int64_t events = 0;    // Changed.
  std::int64_t secrets = 0;
  bool is_scrubbed = true;  // See finish_scrub().
};

struct RulesCheck {
  std::int64_t sessions_under_old_rules = 0;
  std::vector<std::string> faults;  // In workspaces' annals.toml; the other rules still apply.
};

[[nodiscard]] RulesCheck check_rules(Store& store);

// Whether sessions await rules that are applied automatically: newer built-in ones, or those of a
// workspace that they have joined. New rules of the user's or a repository's wait for
// redact_store(), since a mistake in one destroys text for good.
[[nodiscard]] bool redaction_is_queued(Store& store);
// Works through the queue in steps that each commit, until `stop`. Hold the import lock.
void redact_queued(Store& store, const Stop& stop);

// Applies today's rules to all that is stored, and leaves no trace of what they replace.
// Hold the import lock.
RedactionReport redact_store(Store& store, bool dry_run);

}  // namespace annals::history
