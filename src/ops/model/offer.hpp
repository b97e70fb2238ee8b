// Asking before the model is downloaded.
#pragma once

#include <string>
#include <vector>

#include "model/install.hpp"
#include "ops/context/caller.hpp"

namespace annals::ops {

// https://huggingface.co, or the mirror in HF_ENDPOINT.
[[nodiscard]] std::string model_hub(const Environment& environment);

// Says what would be downloaded, from where, to where, and how much.
[[nodiscard]] std::string download_question(const Caller& caller,
                                            const std::vector<model::WantedFile>& wanted);

// Installs a model that is not installed yet, if a person at a terminal says so; --yes does not.
// Returns whether the caller should mention the model instead, as nobody could be asked.
[[nodiscard]] bool offer_model(const Caller& caller);

}  // namespace annals::ops
