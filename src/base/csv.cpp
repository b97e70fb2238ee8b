#include "base/csv.hpp"

#include "base/text.hpp"

namespace annals {

std::string csv_text(std::string_view text) {
  const bool is_formula =
      !text.empty() && (is_space(text.front()) || contains("=+-@", text.substr(0, 1)));
  std::string cell = is_formula ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  // Some spreadsheets split at semicolons and tabs too.
  return text.find_first_of("\",;\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

}  // namespace annals
