// CSV for spreadsheets.
#pragma once

#include <string>
#include <string_view>

namespace annals {

// One cell, quoted if need be. Text that a spreadsheet would run as a formula gets a ' before it.
[[nodiscard]] std::string csv_text(std::string_view text);

}  // namespace annals
