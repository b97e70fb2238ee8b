// The recording proxy: loopback in, one upstream out, and bytes as they come.
#pragma once

#include "ops/context/context.hpp"
#include "ops/core/parameter.hpp"

namespace annals::http {

// Prints its URL, and serves until it is interrupted.
int record(const ops::RawArguments& raw, const ops::Client& program);

}  // namespace annals::http
