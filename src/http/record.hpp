// The recording proxy: loopback in, one upstream out, and bytes as they come.
#pragma once

#include "api/arguments.hpp"
#include "base/environment.hpp"

namespace annals::http {

// Prints its URL, and serves until it is interrupted.
int record(const api::Arguments& arguments, const Environment& environment);

}  // namespace annals::http
