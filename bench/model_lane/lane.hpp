// Embedding, against ONNX Runtime on the same model; and what the model adds to one search.
#pragma once

#include "harness/run.hpp"

namespace annals::bench {

void run_model_lane(Run& run);

}  // namespace annals::bench
