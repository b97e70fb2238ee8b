#include "base/config.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/setting.hpp"
#include "base/text.hpp"

namespace annals {
namespace {

constexpr std::int64_t max_config_bytes = 1 << 20;
constexpr std::int64_t max_toml_dots = 10'000;

toml::table parse_settings(const std::string& path) {
  if (path.empty() || !exists(path)) return {};
  try {
    return toml::parse(shallow_toml(read_file(path, max_config_bytes), path), path);
  } catch (const toml::parse_error& error) {
    throw Error(ErrorCode::bad_input,
                fmt::format("{}:{}:{}: {}", path, error.source().begin.line,
                            error.source().begin.column, error.description()),
                "the file must be TOML, saved as UTF-8");
  }
}

std::vector<RedactionRule> read_rules(const Setting& list) {
  std::vector<RedactionRule> rules;
  for (const Setting& item : list.items()) {
    const Setting rule = item.with_keys({"kind", "pattern"});
    if (!rule["pattern"].is_set() || rule["pattern"].text().empty())
      throw rule.wrong("needs a pattern");
    const std::string kind = rule["kind"].is_set() ? rule["kind"].text() : "custom";
    const auto fits_marker = [](char c) { return is_alnum(c) || c == '-' || c == '_'; };
    if (kind.empty() || kind.size() > 32 || !std::ranges::all_of(kind, fits_marker)) {
      throw rule["kind"].wrong("must be 1 to 32 letters, digits, - or _");
    }
    rules.push_back({kind, rule["pattern"].pattern()});
  }
  return rules;
}

ImpactSettings read_impact_settings(const Setting& root, const ImpactSettings& usual) {
  const Setting impact = root["impact"].with_keys(
      {"tests", "exclude", "always", "ignore", "runner", "command", "inputs", "cache"});
  const Setting cache = impact["cache"].with_keys({"enabled", "max_entries", "max_bytes"});
  ImpactSettings settings{
      .tests = impact["tests"].texts(usual.tests),
      .exclude = impact["exclude"].texts(usual.exclude),
      .always = impact["always"].texts(usual.always),
      .ignore = impact["ignore"].texts(usual.ignore),
      .runner = impact["runner"].texts(usual.runner),
      .command = impact["command"].texts(usual.command),
      .inputs = usual.inputs,
      .uses_cache = cache["enabled"].flag(usual.uses_cache),
      .cache_entries = cache["max_entries"].count(usual.cache_entries),
      .cache_bytes = cache["max_bytes"].count(usual.cache_bytes, std::int64_t{1} << 30)};
  for (const std::string& tests : impact["inputs"].keys())
    settings.inputs.emplace_back(tests, impact["inputs"][tests].texts());
  return settings;
}

HookSettings read_hook_settings(const Setting& root) {
  const Setting hooks = root["hooks"].with_keys(
      {"guard", "context", "outline", "import", "fixes", "recall", "untested", "max_tokens"});
  const Setting guard = root["guard"].with_keys({"sensitivity", "block"});
  constexpr auto levels =
      std::to_array<std::string_view>({"conservative", "balanced", "aggressive"});
  const Setting sensitivity = guard["sensitivity"];
  const auto* level =
      std::ranges::find(levels, sensitivity.is_set() ? sensitivity.text() : "balanced");
  if (level == levels.end())
    throw sensitivity.wrong(R"(must be "conservative", "balanced" or "aggressive")");
  return {.guard = hooks["guard"].flag(true),
          .context = hooks["context"].flag(true),
          .outline = hooks["outline"].flag(true),
          .imports = hooks["import"].flag(true),
          .fixes = hooks["fixes"].flag(true),
          .recall = hooks["recall"].flag(true),
          .untested = hooks["untested"].flag(false),
          .max_tokens = hooks["max_tokens"].count(HookSettings().max_tokens),
          .sensitivity = static_cast<Sensitivity>(level - levels.begin()),
          .blocks = guard["block"].flag(false)};
}

TeamSettings read_team_settings(const Setting& root, const Environment& environment) {
  const Setting team = root["team"].with_keys({"db", "replica", "workspaces"});
  const auto url = [&](const char* key) {
    return team[key].is_set() ? std::string(trim(team[key].text())) : "";
  };
  TeamSettings settings{url("db"), url("replica")};
  for (const std::string& key : team["workspaces"].keys()) {
    const Setting name = team["workspaces"][key];
    const std::string folder = environment.expand_home(key);
    if (!folder.starts_with('/') || trim(name.text()).empty())
      throw name.wrong("must be a path that starts with / or ~/, with a name",
                       R"(as in "~/work/shop" = "shop")");
    settings.workspaces.emplace_back(real_path(folder), trim(name.text()));
  }
  return settings;
}

}  // namespace

std::string user_config_path(const Environment& environment) {
  const std::string folder = environment.folder("XDG_CONFIG_HOME", ".config");
  return folder.empty() ? "" : folder + "/annals/config.toml";
}

Config load_user_config(const Environment& environment) {
  const toml::table file = parse_settings(user_config_path(environment));
  const Setting root = Setting(&file, "").with_keys(
      {"board", "guard", "hooks", "impact", "index", "mcp", "prices", "redact", "store", "team"});
  Config config{.hooks = read_hook_settings(root), .impact = read_impact_settings(root, {})};

  for (const Setting& item : root["index"].with_keys({"exclude"})["exclude"].items()) {
    const std::string folder = environment.expand_home(item.text());
    if (!folder.starts_with('/') && !folder.starts_with('*')) {
      throw item.wrong("must hold paths that start with /, ~/ or *");
    }
    config.excluded_folders.push_back(folder.starts_with('/') ? real_path(folder) : folder);
  }

  for (const Setting& item : root["mcp"].with_keys({"allow"})["allow"].items()) {
    const std::string folder = environment.expand_home(item.text());
    if (!folder.starts_with('/')) throw item.wrong("must hold paths that start with / or ~/");
    config.mcp_folders.push_back(real_path(folder));
  }

  const Setting redact = root["redact"].with_keys({"rules", "exceptions"});
  config.redaction.rules = read_rules(redact["rules"]);
  for (const Setting& item : redact["exceptions"].items()) {
    config.redaction.exceptions.push_back(item.pattern());
  }

  for (const std::string& model : root["prices"].keys()) {
    const Setting price = root["prices"][model].with_keys(
        {"input", "output", "cache_read", "cache_write", "cache_write_1h"},
        R"(the keys are input, output, cache_read, cache_write and cache_write_1h; a name with a dot needs quotes: [prices."model-4.1"])");
    config.prices.push_back({model, price["input"].price(), price["output"].price(),
                             price["cache_read"].price(), price["cache_write"].price(),
                             price["cache_write_1h"].price()});
  }

  config.stale_after_ms =
      root["board"].with_keys({"stale_after"})["stale_after"].duration_ms(config.stale_after_ms);

  const Setting store = root["store"].with_keys({"cache_mb", "mmap_mb", "checkpoint_mb"});
  config.cache_mb = store["cache_mb"].count();
  config.mmap_mb = store["mmap_mb"].count();
  config.checkpoint_mb = store["checkpoint_mb"].count();
  config.team = read_team_settings(root, environment);
  return config;
}

std::vector<RedactionRule> load_workspace_rules(const std::string& workspace) {
  constexpr std::string_view hint =
      "a repository's annals.toml may hold only redact.rules and impact.*; "
      "other settings belong in ~/.config/annals/config.toml";
  const toml::table file = parse_settings(workspace + "/annals.toml");
  const Setting root = Setting(&file, "").with_keys({"redact", "impact"}, hint);
  return read_rules(root["redact"].with_keys({"rules"}, hint)["rules"]);
}

ImpactSettings load_impact_settings(const std::string& project, const Config& user) {
  std::ignore = load_workspace_rules(project);  // It checks the other keys.
  const toml::table file = parse_settings(project + "/annals.toml");
  return read_impact_settings(Setting(&file, ""), user.impact);
}

std::string_view shallow_toml(std::string_view text, std::string_view name) {
  if (std::ranges::count(text, '.') <= max_toml_dots) return text;
  throw Error(ErrorCode::bad_input,
              fmt::format("{} has more than {} dots, so its keys may nest too deeply", name,
                          with_commas(max_toml_dots)));
}

std::string toml_as_json(std::string_view text) {
  try {
    std::ostringstream json;
    json << toml::json_formatter(toml::parse(shallow_toml(text, "the file")));
    return json.str();
  } catch (const toml::parse_error& error) {
    throw Error(ErrorCode::bad_input,
                fmt::format("line {} is not TOML", error.source().begin.line));
  }
}

}  // namespace annals
