// A file that cmake/Embed.cmake builds into a program.
#pragma once

#include <string_view>

namespace annals {

struct EmbeddedFile {
  std::string_view path;
  std::string_view content;
};

}  // namespace annals
