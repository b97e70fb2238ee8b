// A command line cut out of the text around it, as a shell would have been given it. It may stand
// in a sentence, a string, a list of arguments or a numbered listing, none of which a shell reads.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "redact/scan.hpp"

namespace annals::redact {

struct CommandText {
  std::string text;
  std::vector<std::size_t> origins;  // Where each byte of `text` stands in the scan.
  std::size_t read_to = 0;

  // `span` is of `text`, and not empty.
  [[nodiscard]] TextRange origin_of(TextRange span) const {
    return {origins[span.begin], origins[span.end - 1] + 1};
  }
};

// From the start of `room` to the end of the line, with the lines that continue it, or to the end
// of the string that it is in.
[[nodiscard]] CommandText cut_out_command(const Scan& scan, TextRange room);

}  // namespace annals::redact
