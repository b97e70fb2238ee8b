// `annals model remove`
#include "history/index/embedding.hpp"
#include "model/install.hpp"
#include "ops/core/operation.hpp"
#include "ops/model/report.hpp"

namespace annals::ops {
namespace {

ModelReport run_model_remove(Context& context, const NoArguments& /*arguments*/) {
  const std::string folder = model::models_folder(context.caller.store_folder());
  const bool was_there = model::remove_models(folder);
  if (exists(history::Store::path_in(context.caller.store_folder()))) {
    // A process that is embedding stops when it sees that the model is gone.
    history::Store& store = context.stores.history();
    const std::optional<File> lock =
        history::lock_for_embedding(store.folder(), context.caller.stop());
    db::Transaction transaction = store.db().write();
    history::delete_all_vectors(store);
    transaction.commit();
  }
  ModelReport report = report_on_models(folder);
  report.is_removal = was_there;
  return report;
}

}  // namespace

extern constinit const Operation model_remove_operation{
    .name = "model remove",
    .summary = "Delete the model and its vectors, and search by words alone",
    .examples = "model remove",
    .is_local = true,
    .handler = handler<run_model_remove, no_parameters>,
};

}  // namespace annals::ops
