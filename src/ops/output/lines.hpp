// Output in JSON lines, which may be too large to hold in memory.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ops/context/context.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {

struct WrittenLines {
  std::string file;
  std::vector<std::string> records;  // JSON; only if they went neither to a file nor to a stream.
};

using LineWriter = std::function<void(const std::string& line)>;

// To the file `out`, else to the client's stream, else into the result. A file is replaced only
// once every line is written.
[[nodiscard]] WrittenLines write_lines(Context& context, const std::optional<std::string>& out,
                                       const std::function<void(const LineWriter&)>& produce);

// Adds "out" or "records" to `json`.
[[nodiscard]] Json with_lines(Json json, const WrittenLines& lines);

}  // namespace annals::ops
