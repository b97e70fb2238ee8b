// What the recording frontend asks for.
#pragma once

#include "api/context.hpp"
#include "profile/recorder.hpp"

namespace annals::api {

[[nodiscard]] profile::Recording recording_for(Context& context, const Arguments& arguments);

}  // namespace annals::api
