// Images are not stored, but two results that differ only in one must not look the same.
#pragma once

#include <string>

#include "base/json.hpp"

namespace annals::hosts {

// Adds a line such as "[image 5f0c91ab]" for each image among the blocks of a result. The digest is
// of the data alone, which a hook and the log wrap differently.
void append_images(std::string& text, json::Value blocks);

}  // namespace annals::hosts
