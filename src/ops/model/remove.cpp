// `annals model remove`
#include "model/install.hpp"
#include "ops/core/operation.hpp"
#include "ops/model/report.hpp"

namespace annals::ops {
namespace {

ModelReport run_model_remove(Context& context, const NoArguments& /*arguments*/) {
  const std::string folder = model::models_folder(context.caller.store_folder());
  const bool was_there = model::remove_models(folder);
  ModelReport report = report_on_models(folder);
  report.is_removal = was_there;
  return report;
}

}  // namespace

extern constinit const Operation model_remove_operation{
    .name = "model remove",
    .summary = "Delete the model, and search by words alone",
    .examples = "model remove",
    .is_local = true,
    .handler = handler<run_model_remove, no_parameters>,
};

}  // namespace annals::ops
