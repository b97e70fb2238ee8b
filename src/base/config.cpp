#include "base/config.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace annals {
namespace {

constexpr std::int64_t max_config_bytes = 1 << 20;

// One value of a settings file, which knows its own name and place for error messages.
class Setting {
 public:
  Setting(const toml::node* node, std::string name) : node_(node), name_(std::move(name)) {}

  // This table, once it is known to hold no other keys.
  [[nodiscard]] Setting with_keys(const std::vector<std::string_view>& known,
                                  std::string_view hint = {}) const {
    if (node_ == nullptr) return *this;
    if (!node_->is_table()) throw wrong("must be a table");
    for (const auto& [key, value] : *node_->as_table()) {
      if (std::ranges::find(known, key.str()) != known.end()) continue;
      const std::string_view meant = closest(key.str(), known);
      const std::string keys_here =
          "the keys here are: " + join({known.begin(), known.end()}, ", ");
      throw(*this)[key.str()].first_leaf().wrong(
          "is an unknown key", !meant.empty()
                                   ? fmt::format("did you mean {}?", (*this)[meant].name_)
                                   : std::string(hint.empty() ? keys_here : hint));
    }
    return *this;
  }

  [[nodiscard]] Setting operator[](std::string_view key) const {
    return {node_ != nullptr ? node_->as_table()->get(key) : nullptr,
            name_.empty() ? std::string(key) : fmt::format("{}.{}", name_, key)};
  }

  [[nodiscard]] std::vector<Setting> items() const {
    std::vector<Setting> items;
    if (node_ == nullptr) return items;
    if (!node_->is_array()) throw wrong("must be a list");
    for (const toml::node& item : *node_->as_array()) items.emplace_back(&item, name_);
    return items;
  }

  [[nodiscard]] std::string text() const {
    if (!node_->is_string()) throw wrong("must be text in quotes");
    return node_->as_string()->get();
  }

  [[nodiscard]] std::string pattern() const {
    std::string expression = text();
    try {
      const Pattern checked(expression);
    } catch (const Error& error) {
      throw wrong(fmt::format("has a {}", error.what()), error.hint());
    }
    return expression;
  }

  [[nodiscard]] std::int64_t count(std::int64_t otherwise = 0) const {
    if (node_ == nullptr) return otherwise;
    const std::int64_t value = node_->value_exact<std::int64_t>().value_or(0);
    if (value < 1 || value > 1'000'000) throw wrong("must be a whole number from 1 to 1000000");
    return value;
  }

  [[nodiscard]] std::vector<std::string> keys() const {
    std::vector<std::string> keys;
    if (node_ == nullptr) return keys;
    if (!node_->is_table()) throw wrong("must be a table");
    for (const auto& [key, value] : *node_->as_table()) keys.emplace_back(key.str());
    return keys;
  }

  [[nodiscard]] std::optional<double> price() const {
    if (node_ == nullptr) return std::nullopt;
    const double value = node_->is_number() ? node_->value_or(-1.0) : -1;
    if (value >= 0 && value <= 1e6) return value;
    throw wrong("must be a number: US dollars for a million tokens");
  }

  [[nodiscard]] std::int64_t duration_ms(std::int64_t otherwise) const {
    if (node_ == nullptr) return otherwise;
    const std::optional<std::int64_t> ms = parse_duration(node_->value_or(std::string()));
    if (!ms) throw wrong(R"(must be a duration in quotes, such as "30m" or "2h")");
    return *ms;
  }

  [[nodiscard]] bool flag(bool otherwise) const {
    if (node_ != nullptr && !node_->is_boolean()) throw wrong("must be true or false");
    return node_ != nullptr ? node_->as_boolean()->get() : otherwise;
  }

  [[nodiscard]] bool is_set() const { return node_ != nullptr; }

  [[nodiscard]] Error wrong(std::string_view what, std::string hint = {}) const {
    const toml::source_region& place = node_->source();
    return {ErrorCode::bad_input,
            fmt::format("{}:{}: {} {}", *place.path, place.begin.line, name_, what),
            std::move(hint)};
  }

 private:
  [[nodiscard]] Setting first_leaf() const {
    const toml::table* table = node_->as_table();
    if (table == nullptr || table->empty()) return *this;
    return (*this)[table->cbegin()->first.str()].first_leaf();
  }

  const toml::node* node_;
  std::string name_;
};

toml::table parse_settings(const std::string& path) {
  if (path.empty() || !exists(path)) return {};
  try {
    return toml::parse(read_file(path, max_config_bytes), path);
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
    if (!rule["pattern"].is_set()) throw rule.wrong("needs a pattern");
    const std::string kind = rule["kind"].is_set() ? rule["kind"].text() : "custom";
    const auto fits_marker = [](char c) { return is_alnum(c) || c == '-' || c == '_'; };
    if (kind.empty() || kind.size() > 32 || !std::ranges::all_of(kind, fits_marker)) {
      throw rule["kind"].wrong("must be 1 to 32 letters, digits, - or _");
    }
    rules.push_back({kind, rule["pattern"].pattern()});
  }
  return rules;
}

HookSettings read_hook_settings(const Setting& root) {
  const Setting hooks =
      root["hooks"].with_keys({"guard", "context", "outline", "import", "max_tokens"});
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
          .max_tokens = hooks["max_tokens"].count(HookSettings().max_tokens),
          .sensitivity = static_cast<Sensitivity>(level - levels.begin()),
          .blocks = guard["block"].flag(false)};
}

}  // namespace

std::string user_config_path(const Environment& environment) {
  const std::string folder = environment.folder("XDG_CONFIG_HOME", ".config");
  return folder.empty() ? "" : folder + "/annals/config.toml";
}

Config load_user_config(const Environment& environment) {
  const toml::table file = parse_settings(user_config_path(environment));
  const Setting root = Setting(&file, "").with_keys(
      {"board", "guard", "hooks", "index", "prices", "redact", "store"});
  Config config{.hooks = read_hook_settings(root)};

  for (const Setting& item : root["index"].with_keys({"exclude"})["exclude"].items()) {
    const std::string folder = environment.expand_home(item.text());
    if (!folder.starts_with('/') && !folder.starts_with('*')) {
      throw item.wrong("must hold paths that start with /, ~/ or *");
    }
    config.excluded_folders.push_back(folder.starts_with('/') ? real_path(folder) : folder);
  }

  const Setting redact = root["redact"].with_keys({"rules", "exceptions"});
  config.redaction.rules = read_rules(redact["rules"]);
  for (const Setting& item : redact["exceptions"].items()) {
    config.redaction.exceptions.push_back(item.pattern());
  }

  for (const std::string& model : root["prices"].keys()) {
    const Setting price = root["prices"][model].with_keys(
        {"input", "output", "cache_read", "cache_write"},
        R"(the keys are input, output, cache_read and cache_write; a name with a dot needs quotes: [prices."model-4.1"])");
    config.prices.push_back({model, price["input"].price(), price["output"].price(),
                             price["cache_read"].price(), price["cache_write"].price()});
  }

  config.stale_after_ms =
      root["board"].with_keys({"stale_after"})["stale_after"].duration_ms(config.stale_after_ms);

  const Setting store = root["store"].with_keys({"cache_mb", "mmap_mb", "checkpoint_mb"});
  config.cache_mb = store["cache_mb"].count();
  config.mmap_mb = store["mmap_mb"].count();
  config.checkpoint_mb = store["checkpoint_mb"].count();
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

}  // namespace annals
