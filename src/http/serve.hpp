// The page and its API, on loopback, for whoever has the printed address.
#pragma once

#include "api/arguments.hpp"
#include "base/environment.hpp"

namespace annals::http {

// Prints its URL, and serves until it is interrupted.
int serve(const api::Arguments& arguments, const Environment& environment);

}  // namespace annals::http
