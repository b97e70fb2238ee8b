// Several runs: two sets of them compared, and a gate on one set.
#pragma once

#include "profile/profile.hpp"

namespace annals::profile {

struct Difference {
  std::string setting;
  std::array<std::vector<std::string>, 2> values;  // On each side.
};

struct Measure {
  std::string_view name;
  std::array<std::optional<double>, 2> medians;
};

// What decides a comparison. If only one side fails in some way, the varied setting is the likely
// cause. If both do, suspect the model. If neither fails, compare their times.
enum class Judgement : std::uint8_t { timing, varied_setting, model };

[[nodiscard]] std::string_view name_of(Judgement judgement);

struct FailureClass {
  std::string name;
  std::array<std::vector<std::string>, 2> runs;

  [[nodiscard]] Judgement points_at() const {
    return runs[0].empty() || runs[1].empty() ? Judgement::varied_setting : Judgement::model;
  }
};

struct Comparison {
  std::array<std::int64_t, 2> runs{};
  std::array<std::int64_t, 2> completed{};  // Only these are measured.
  std::optional<Difference> varied;
  std::vector<Difference> differences;  // All the others.
  std::vector<std::string> unknown_settings;
  // Reasons why a difference may not be due to the varied setting.
  std::vector<std::string> doubts;
  std::vector<Measure> measures;
  std::vector<FailureClass> failures;
  Judgement judgement = Judgement::timing;
};

// `varying` may be empty. Throws `usage` for a setting that does not exist.
[[nodiscard]] Comparison compare(const std::array<std::vector<Profile>, 2>& sides,
                                 std::string varying);

// Passes if enough runs completed, and every expected run is there and has ended.
struct Gate {
  std::int64_t needed = 0;
  std::int64_t expected = 0;
  std::int64_t completed = 0;
  std::int64_t missing = 0;  // Runs that were expected, and not given.
  std::vector<std::string> unended;
  std::map<std::string, std::vector<std::string>> failures;  // The runs, by class.

  [[nodiscard]] bool has_passed() const {
    return completed >= needed && unended.empty() && missing == 0;
  }
};

[[nodiscard]] Gate gate(const std::vector<Profile>& profiles, std::int64_t needed,
                        std::int64_t expected);

}  // namespace annals::profile
