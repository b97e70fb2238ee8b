#include "model/catalogue.hpp"

#include <fmt/core.h>

#include "model/checksums.hpp"

namespace annals::model {

std::string Model::repository() const { return fmt::format("{}/{}", publisher, name); }

std::string models_folder(const std::string& store_folder) { return store_folder + "/models"; }

std::string path_of(const std::string& folder, const Model& model, const ModelFile& file) {
  return fmt::format("{}/{}/{}", folder, model.name, file.name);
}

ModelState state_of_model(const std::string& folder, const Model& model) {
  const Checksums checksums(folder);
  if (!checksums.is_saved()) return ModelState::missing;
  for (const ModelFile& file : model.files()) {
    if (checksums.is_known_to_be_damaged(model, file)) return ModelState::damaged;
  }
  return ModelState::installed;
}

ModelState state_of_models(const std::string& folder) {
  for (const Model& model : models) {
    const ModelState state = state_of_model(folder, model);
    if (state != ModelState::installed) return state;
  }
  return ModelState::installed;
}

ModelState check_models(const std::string& folder, Rehash rehash) {
  Checksums checksums(folder);
  if (!checksums.is_saved()) return ModelState::missing;
  if (rehash == Rehash::all_files) checksums.clear();
  ModelState state = ModelState::installed;
  for (const Model& model : models) {
    for (const ModelFile& file : model.files()) {
      if (!checksums.verify(model, file)) state = ModelState::damaged;
    }
  }
  checksums.try_to_save();
  return state;
}

Hash embedding_version() {
  // Raise it when the same model would give other vectors, as after a change to the tokenizer.
  constexpr std::uint64_t method = 1;
  return hash_text(embedder.weights.sha256, hash_text(embedder.vocabulary.sha256, method));
}

Error model_error(ErrorCode code, const std::string& cause) {
  return {code, cause, "annals model install fetches what is missing or wrong"};
}

}  // namespace annals::model
