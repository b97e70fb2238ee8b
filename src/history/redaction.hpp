// Which stored fields are redacted, and by which rules.
#pragma once

#include <cstdint>
#include <string>

#include "history/store.hpp"
#include "logs/event.hpp"
#include "redact/redactor.hpp"

namespace annals::history {

// The built-in rules, the user's, and those in the workspace's annals.toml.
[[nodiscard]] redact::Redactor redactor_for(const Config& config, const std::string& workspace);

// One repository's broken file must not keep the user's rules from the whole store.
[[nodiscard]] redact::Redactor valid_rules_for(const Config& config, const std::string& workspace,
                                               std::vector<std::string>& faults);

// Every field but the host's ids, which look random by design.
void for_each_text(logs::Event& event, const auto& visit) {
  for (std::string* field : {&event.text, &event.tool, &event.command, &event.model}) visit(*field);
  for (std::string& mark : event.marks) visit(mark);
  for (std::string& path : event.files_read) visit(path);
  for (std::string& path : event.files_edited) visit(path);
}

void for_each_text(logs::SessionInfo& info, const auto& visit) {
  for (std::string* field :
       {&info.cwd, &info.workspace, &info.title, &info.remote, &info.branch, &info.agent_type}) {
    visit(*field);
  }
}

// Returns the number of secrets replaced.
std::size_t redact_fields(const redact::Redactor& redactor, auto& record) {
  std::size_t secrets = 0;
  for_each_text(record,
                [&](std::string& text) { secrets += text.empty() ? 0 : redactor.apply(text); });
  return secrets;
}

struct RedactionReport {
  std::int64_t sessions = 0;  // That were stored under other rules than today's.
  std::int64_t events = 0;    // Changed.
  std::int64_t secrets = 0;
};

struct RulesCheck {
  std::int64_t sessions_under_old_rules = 0;
  std::vector<std::string> faults;  // In workspaces' annals.toml; the other rules still apply.
};

[[nodiscard]] RulesCheck check_rules(Store& store);

// Applies today's rules to all that is stored, and leaves no trace of what they replace.
// The caller is the importer.
RedactionReport redact_store(Store& store, bool dry_run);

}  // namespace annals::history
