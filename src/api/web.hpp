// The page's files, which are built into the program, and pages that hold their own data.
#pragma once

#include <span>

#include "api/context.hpp"
#include "api/results.hpp"
#include "base/embedded.hpp"

namespace annals::api {

// Generated from web.
[[nodiscard]] std::span<const EmbeddedFile> web_files();
// Empty if there is none.
[[nodiscard]] std::string_view web_file(std::string_view name);

inline constexpr Parameter html_parameter{
    "html", Type::flag, "", "one self-contained page to share, to --out or standard output"};

// `answers` are by the names of their routes. User names in home paths are masked.
[[nodiscard]] SharedPage share(Context& context, const Arguments& arguments,
                               const std::vector<std::pair<const char*, Result>>& answers);

}  // namespace annals::api
