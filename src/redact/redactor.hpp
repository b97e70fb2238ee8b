// Replaces secrets by [redacted:KIND]. Time is linear on any input.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/config.hpp"
#include "base/hash.hpp"
#include "base/text_range.hpp"

namespace annals::redact {

// Raise it with any change to what the built-in rules find: stores then redact their text again.
inline constexpr int builtin_rules_version = 2;

[[nodiscard]] std::size_t count_markers(std::string_view text);

// Safe to share between threads. With no settings it costs nothing to make.
class Redactor {
 public:
  Redactor() : Redactor(RedactionSettings()) {}
  // Throws bad_input if a pattern is not valid.
  explicit Redactor(const RedactionSettings& settings);

  // Returns the number of secrets replaced. It also drops a terminal's colour codes, which could
  // hide one. Applying it again changes nothing.
  // `ranges` go on pointing at the same pieces. One that held part of a secret holds its marker.
  std::size_t apply(std::string& text, std::span<TextRange* const> ranges = {}) const;
  // For an id, which looks random by design: that alone is not taken for a secret.
  [[nodiscard]] bool finds_secret_in_id(std::string_view id) const;

  // Differs whenever the built-in rules or the settings do.
  [[nodiscard]] Hash version() const { return version_; }
  // Whether `version` is of these same settings, under these or older built-in rules.
  [[nodiscard]] bool has_settings_of(Hash version) const;

 private:
  struct UserPatterns;
  std::shared_ptr<const UserPatterns> user_;
  Hash version_;
  std::vector<Hash> older_versions_;
};

}  // namespace annals::redact
