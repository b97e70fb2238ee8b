// Asks Annals, and turns its JSON into the rows that a contest compares.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "harness/run.hpp"

namespace annals::bench {

using Words = std::vector<std::string>;
using AnswerOf = std::function<Rows(json::Value output)>;

// Each of these members of the output, as JSON.
[[nodiscard]] AnswerOf members(Words names);

// Of any program that printed JSON.
[[nodiscard]] Trial trial_of(const TimedOutput& timed, const AnswerOf& answer_of);

[[nodiscard]] Trial ask_annals(const Run& run, const std::string& home, const Words& arguments,
                               const AnswerOf& answer_of, const ProcessOptions& options = {});
// It is named "annals", and must not outlive `run`.
[[nodiscard]] Engine annals_engine(const Run& run, const std::string& home, Words arguments,
                                   AnswerOf answer_of);

}  // namespace annals::bench
