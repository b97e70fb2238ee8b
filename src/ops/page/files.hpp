// The page's files, which are built into the program.
#pragma once

#include <span>
#include <string_view>

#include "base/embedded.hpp"

namespace annals::ops {

// Bundled from web/ by the build.
[[nodiscard]] std::span<const EmbeddedFile> web_files();
// Empty if there is none.
[[nodiscard]] std::string_view web_file(std::string_view name);

}  // namespace annals::ops
