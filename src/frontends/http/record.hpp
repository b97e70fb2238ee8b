// The recording proxy: loopback in, one upstream out, and bytes as they come.
#pragma once

#include "api/arguments.hpp"
#include "api/context.hpp"

namespace annals::http {

// Prints its URL, and serves until it is interrupted.
int record(const api::Arguments& arguments, const api::Caller& program);

}  // namespace annals::http
