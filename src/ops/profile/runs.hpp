// The runs that a profile's operations are given: stored sessions, or logs read in place.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ops/context/context.hpp"
#include "ops/core/binding.hpp"
#include "profile/comparison.hpp"
#include "profile/loading.hpp"

namespace annals::ops {

template <auto member>
inline constexpr auto markdown_parameter = flag<member>("markdown", "print a summary in Markdown");

// `has_caught_up` is shared by the calls of one request, so that it imports at most once.
[[nodiscard]] profile::Run run_named(Context& context, const std::string& name,
                                     bool& has_caught_up);
[[nodiscard]] std::vector<profile::Profile> profiles_of(
    Context& context, const std::vector<std::string>& names,
    std::int64_t clip_bytes = profile::usual_clip_bytes);

}  // namespace annals::ops
