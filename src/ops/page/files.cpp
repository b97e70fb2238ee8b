#include "ops/page/files.hpp"

#include <algorithm>

namespace annals::ops {

std::string_view web_file(std::string_view name) {
  const auto found = std::ranges::find(web_files(), name, &EmbeddedFile::path);
  return found != web_files().end() ? found->content : "";
}

}  // namespace annals::ops
