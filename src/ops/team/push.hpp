// What other operations must know of `annals team push`.
#pragma once

#include <string_view>

namespace annals::ops {

// A setting of the local history: not zero once anything may be on a server.
inline constexpr std::string_view has_pushed_setting = "has_pushed";

}  // namespace annals::ops
