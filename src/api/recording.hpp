// What the recording door asks for.
#pragma once

#include "api/context.hpp"
#include "insight/recorder.hpp"

namespace annals::api {

[[nodiscard]] insight::Recording recording_for(Context& context, const Arguments& arguments);

}  // namespace annals::api
