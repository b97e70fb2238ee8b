#include "ops/model/offer.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "base/os/process.hpp"
#include "ops/output/text.hpp"

namespace annals::ops {

std::string model_hub(const Environment& environment) {
  std::string_view hub = environment.get("HF_ENDPOINT");
  while (hub.ends_with('/')) hub.remove_suffix(1);
  return hub.empty() ? "https://huggingface.co" : std::string(hub);
}

std::string download_question(const Caller& caller, const std::vector<model::WantedFile>& wanted) {
  std::string files;
  std::int64_t bytes = 0;
  for (const auto& [model, file, bytes_left] : wanted) {
    files += fmt::format("  {}/{}  {}\n", model.repository(), file.name, byte_size(bytes_left));
    bytes += bytes_left;
  }
  return fmt::format("\n{}Download {} from {} to {}?", files, byte_size(bytes),
                     model_hub(caller.client().environment),
                     model::models_folder(caller.store_folder()));
}

bool offer_model(const Caller& caller) {
  const std::string store = caller.store_folder();
  const std::string folder = model::models_folder(store);
  if (model::state_of_models(folder) == model::ModelState::installed) return false;
  const Client& client = caller.client();
  if (!client.ask || caller.options().yes) return true;
  if (!client.ask("\nWith a small model that runs on this machine, search goes by meaning too." +
                  download_question(caller, model::Installation(folder).wanted())))
    return false;
  // In a process of its own, since this program has no HTTP. It reports its own failure, which
  // leaves the agents set up.
  const Command install{
      .words = {path_of_this_program(), "model", "install", "--yes", "--store", store},
      .environment = client.environment,
      .is_in_foreground = true};
  return Process(install, STDERR_FILENO).wait().status != 0;
}

}  // namespace annals::ops
