// What `model install`, `model remove` and `model status` answer.
#pragma once

#include <string>
#include <vector>

#include "history/index/vectors.hpp"
#include "model/catalogue.hpp"
#include "ops/output/json.hpp"
#include "ops/output/text.hpp"

namespace annals::ops {

struct ModelReport {
  struct Row {
    model::Model model;
    model::ModelState state = model::ModelState::missing;
  };

  std::string folder;
  std::vector<Row> rows;
  bool is_removal = false;
  std::optional<history::VectorCoverage> vectors;  // Only where the model is installed.

  static constexpr bool is_fenced = false;
};

[[nodiscard]] ModelReport report_on_models(const std::string& folder);
[[nodiscard]] Json to_json(const ModelReport& report);
[[nodiscard]] TextOutput to_text(const ModelReport& report, const Style& style);

}  // namespace annals::ops
