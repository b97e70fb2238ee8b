// Settings from the user's config.toml and from a repository's annals.toml.
// A missing file gives the defaults. An unknown key or a wrong value is an error that names it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/os/environment.hpp"
#include "base/time.hpp"

namespace annals {

struct RedactionRule {
  std::string kind;     // As in [redacted:KIND].
  std::string pattern;  // Its first group, or else the whole match, is the secret.
};

struct RedactionSettings {
  std::vector<RedactionRule> rules;
  std::vector<std::string> exceptions;  // Patterns. A finding that one matches whole is kept.
};

// In US dollars for a million tokens.
struct Price {
  std::string model;  // May hold shell wildcards.
  std::optional<double> input;
  std::optional<double> output;
  std::optional<double> cache_read;
  std::optional<double> cache_write;
  std::optional<double> cache_write_1h;
};

enum class Sensitivity : std::uint8_t { conservative, balanced, aggressive };

struct HookSettings {
  bool guard = true;
  bool context = true;
  bool outline = true;
  bool imports = true;
  bool fixes = true;
  bool recall = true;
  bool untested = false;           // At a stop, ask for the affected tests that were not run.
  std::int64_t max_tokens = 2000;  // Added to one session between compactions.
  Sensitivity sensitivity = Sensitivity::balanced;
  bool blocks = false;  // Deny a call that continues a loop, rather than only warn.
};

// The lists hold patterns for paths.
struct ImpactSettings {
  std::vector<std::string> tests;
  std::vector<std::string> exclude;
  std::vector<std::string> always;
  std::vector<std::string> ignore;
  std::vector<std::string> runner;   // A command's words.
  std::vector<std::string> command;  // Likewise; it tests what Annals cannot.
  // Tests, and the files that they use.
  std::vector<std::pair<std::string, std::vector<std::string>>> inputs;
  bool uses_cache = false;
  std::int64_t cache_entries = 50'000;
  std::int64_t cache_bytes = std::int64_t{32} << 20;
};

struct TeamSettings {
  std::string db;
  std::string replica;
  std::vector<std::pair<std::string, std::string>> workspaces;  // A root, and its name there.
};

struct Config {
  HookSettings hooks;
  ImpactSettings impact;
  std::vector<Price> prices;
  RedactionSettings redaction;
  std::vector<std::string> excluded_folders;  // Absolute; may hold shell wildcards.
  // A claim is stale once its owner has been inactive this long.
  std::int64_t stale_after_ms = 30 * minute_ms;
  std::int64_t cache_mb = 0;  // Zero in these three: sized to the job.
  std::int64_t mmap_mb = 0;
  std::int64_t checkpoint_mb = 0;
  TeamSettings team;
  std::vector<std::string> mcp_folders;  // Real paths. MCP tools may also use the projects in them.
};

// Empty when there is no home folder.
[[nodiscard]] std::string user_config_path(const Environment& environment);
[[nodiscard]] Config load_user_config(const Environment& environment);

// A repository is untrusted: it may add redaction rules for its own sessions, and impact settings.
[[nodiscard]] std::vector<RedactionRule> load_workspace_rules(const std::string& workspace);

// The project's annals.toml, over the user's.
[[nodiscard]] ImpactSettings load_impact_settings(const std::string& project, const Config& user);

// Returns `text`. Throws `bad_input` if its tables could nest more deeply than the stack allows:
// toml++ recurses on each part of a dotted key, and has no limit of its own.
[[nodiscard]] std::string_view shallow_toml(std::string_view text, std::string_view name);

// Of another tool's settings. Throws `bad_input`.
[[nodiscard]] std::string toml_as_json(std::string_view text);

}  // namespace annals
