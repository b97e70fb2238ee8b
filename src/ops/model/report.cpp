#include "ops/model/report.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace annals::ops {
namespace {

std::string name_of_model_state(model::ModelState state) {
  if (state == model::ModelState::installed) return "installed";
  return state == model::ModelState::damaged ? "damaged" : "missing";
}

Json model_row_json(const ModelReport::Row& row) {
  return {{"name", row.model.repository()},
          {"installed", row.state == model::ModelState::installed},
          {"state", name_of_model_state(row.state)},
          {"revision", row.model.revision},
          {"bytes", row.model.bytes()}};
}

}  // namespace

ModelReport report_on_models(const std::string& folder) {
  ModelReport report{.folder = folder};
  for (const model::Model& model : model::models)
    report.rows.push_back({model, model::state_of_model(folder, model)});
  return report;
}

Json to_json(const ModelReport& report) {
  return {{"models", json_array(report.rows, model_row_json)},
          {"folder", report.folder},
          {"embedded_percent", report.vectors ? Json(report.vectors->percent()) : Json()}};
}

TextOutput to_text(const ModelReport& report, const Style& style) {
  if (report.is_removal) return {"The model is removed. Search goes by words alone.\n"};
  std::vector<std::vector<std::string>> rows{{"MODEL", "SIZE", "STATE"}};
  for (const auto& [model, state] : report.rows)
    rows.push_back({model.repository(), byte_size(model.bytes()), name_of_model_state(state)});
  TextOutput output{table(std::move(rows), "lrl", style)};
  if (report.vectors)
    output.result += fmt::format("\n{}% of the history is embedded.\n", report.vectors->percent());
  if (report.vectors && !report.vectors->is_complete())
    output.notes = fmt::format(
        "The rest is embedded in the background when you search. To finish it now: {} index\n",
        style.program);
  const auto is_installed = [](const auto& row) {
    return row.state == model::ModelState::installed;
  };
  if (!std::ranges::all_of(report.rows, is_installed)) {
    output.notes = fmt::format(
        "Search goes by words alone. To search by meaning too: {} model install\n", style.program);
  }
  return output;
}

}  // namespace annals::ops
