// The page and its API, on loopback, for whoever has the printed address.
#pragma once

#include "api/arguments.hpp"
#include "api/context.hpp"

namespace annals::http {

// Prints its URL, and serves until it is interrupted.
int serve(const api::Arguments& arguments, const api::Caller& program);

}  // namespace annals::http
