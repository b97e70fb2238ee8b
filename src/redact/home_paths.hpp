// Hides who a home folder belongs to.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace annals::redact {

// Puts "user" for NAME in /home/NAME, /Users/NAME, C:\Users\NAME and the slug -Users-NAME-.
// A folder called home deeper in a path, or in a web address, is left alone.
[[nodiscard]] std::string mask_home_paths(std::string_view text);

// Each NAME that it would mask.
[[nodiscard]] std::vector<std::string_view> home_owners_in(std::string_view text);

}  // namespace annals::redact
