// What a shell command is for.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace annals {

enum class Activity : std::uint8_t { install, build, test, probe, other };

inline constexpr auto activity_names =
    std::to_array<std::string_view>({"installs", "builds", "tests", "probes", "other"});

// Of several commands in one line, the last that is any of the first four.
[[nodiscard]] Activity activity_of(std::string_view command);

}  // namespace annals
