// The variables that Annals is run with. Passed as a value, so that the demo and the tests can
// supply their own and never reach the real home folder.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace annals {

class Environment {
 public:
  Environment() = default;
  // Each entry is NAME=VALUE.
  explicit Environment(std::vector<std::string> entries);
  [[nodiscard]] static Environment of_process();

  // Empty when unset.
  [[nodiscard]] std::string_view get(std::string_view name) const;
  // The folder in `variable`, else `under_home` below HOME, else empty.
  [[nodiscard]] std::string folder(std::string_view variable, std::string_view under_home) const;
  // TMPDIR, or else /tmp.
  [[nodiscard]] std::string temporary_folder() const;
  // Expands a leading "~".
  [[nodiscard]] std::string expand_home(std::string_view path) const;
  [[nodiscard]] const std::vector<std::string>& entries() const { return entries_; }

 private:
  std::vector<std::string> entries_;
};

// Empty if the system does not say.
[[nodiscard]] std::string machine_name();

}  // namespace annals
