// Reads a shell's command line well enough to say what it starts. Nothing is expanded.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace annals {

// Each simple command's words, without quotes, comments, here-documents and what follows a ">".
[[nodiscard]] std::vector<std::vector<std::string>> simple_commands(std::string_view line);

}  // namespace annals
