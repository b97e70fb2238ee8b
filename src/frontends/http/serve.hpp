// The page and its API, on loopback, for whoever has the printed address.
#pragma once

#include "ops/context/context.hpp"
#include "ops/core/parameter.hpp"

namespace annals::http {

// Prints its URL, and serves until it is interrupted.
int serve(const ops::RawArguments& arguments, const ops::Client& program);

}  // namespace annals::http
