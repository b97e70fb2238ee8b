// `annals model status`
#include "ops/core/operation.hpp"
#include "ops/model/report.hpp"

namespace annals::ops {
namespace {

ModelReport run_model_status(Context& context, const NoArguments& /*arguments*/) {
  const std::string folder = model::models_folder(context.caller.store_folder());
  std::ignore = model::check_models(folder, model::Rehash::changed_files);
  ModelReport report = report_on_models(folder);
  if (model::state_of_models(folder) == model::ModelState::installed)
    report.vectors =
        history::vector_coverage(context.stores.history(), history::Scope::everything());
  return report;
}

}  // namespace

extern constinit const Operation model_status_operation{
    .name = "model status",
    .summary = "Show whether the model for searching by meaning is installed",
    .examples = "model status",
    .is_local = true,
    .handler = handler<run_model_status, no_parameters>,
};

}  // namespace annals::ops
