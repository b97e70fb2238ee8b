// Private to src/base.
#pragma once

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/time.hpp"

namespace annals {

// One value of a settings file, which knows its own name and line for error messages. It may be
// unset, and then its accessors give their defaults; text(), pattern() and wrong() need it to be
// set. A value of the wrong type throws `bad_input`. The parsed table must outlive it.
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

  [[nodiscard]] std::vector<std::string> texts(std::vector<std::string> otherwise = {}) const {
    if (node_ != nullptr) otherwise.clear();
    for (const Setting& item : items()) otherwise.push_back(item.text());
    return otherwise;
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

  [[nodiscard]] std::int64_t count(std::int64_t otherwise = 0,
                                   std::int64_t most = 1'000'000) const {
    if (node_ == nullptr) return otherwise;
    const std::int64_t value = node_->value_exact<std::int64_t>().value_or(0);
    if (value < 1 || value > most)
      throw wrong(fmt::format("must be a whole number from 1 to {}", most));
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

}  // namespace annals
