// The real models, which scripts/test downloads once. Tests that need them skip without them.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "base/os/environment.hpp"
#include "base/os/files.hpp"
#include "model/catalogue.hpp"

// Makes the models installed in the store, as in `INSTALL_MODELS_OR_SKIP(box.store());`
#define INSTALL_MODELS_OR_SKIP(store)         \
  if (!::annals::testing::link_models(store)) \
  GTEST_SKIP() << "ANNALS_TEST_MODELS names no installed models; scripts/test downloads them"

namespace annals::testing {

// By links, which takes no time: a link has the stamp that its target was verified with.
[[nodiscard]] inline bool link_models(const std::string& store) {
  const std::string shared(Environment::of_process().get("ANNALS_TEST_MODELS"));
  if (shared.empty() || model::state_of_models(shared) != model::ModelState::installed)
    return false;
  const std::filesystem::path folder = model::models_folder(store);
  make_private_folder(store);
  for (const model::Model& model : model::models) {
    make_private_folder(folder / model.name);
    for (const model::ModelFile& file : model.files())
      std::filesystem::create_symlink(path_of(shared, model, file), path_of(folder, model, file));
  }
  std::filesystem::copy_file(shared + "/checksums", folder / "checksums");
  return true;
}

// Replaces a link by a copy, which the test may then damage. Returns its path.
inline std::string own_model_file(const std::string& store, const model::Model& model,
                                  const model::ModelFile& file) {
  std::string path = path_of(model::models_folder(store), model, file);
  const std::filesystem::path shared = std::filesystem::read_symlink(path);
  std::filesystem::remove(path);
  std::filesystem::copy_file(shared, path);
  return path;
}

}  // namespace annals::testing
