// Answers requests for the models. program/model_main.cpp describes them.
#pragma once

#include <cstddef>
#include <string>

namespace annals::inference {

// Reads stdin to its end. Ends the process at once when nobody is left to read stdout.
void serve(const std::string& models_folder, std::size_t threads);

}  // namespace annals::inference
