// `annals serve`, which frontends/http carries out.
#pragma once

#include <cstdint>

#include "ops/core/binding.hpp"

namespace annals::ops {

struct ServeArguments {
  std::int64_t port = 0;
};

inline constexpr auto serve_parameters =
    parameters_of<ServeArguments>(option<&ServeArguments::port>(
        "port", "N", "listen on this port of 127.0.0.1 (default: a free one)"));

}  // namespace annals::ops
