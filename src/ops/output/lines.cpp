#include "ops/output/lines.hpp"

#include <fmt/core.h>

#include <functional>

#include "base/error.hpp"
#include "ops/context/context.hpp"
#include "ops/output/json.hpp"

namespace annals::ops {

WrittenLines write_lines(Context& context, const std::optional<std::string>& out,
                         const std::function<void(const LineWriter&)>& produce) {
  WrittenLines written;
  std::optional<AtomicFile> file;
  if (out) file.emplace(written.file = context.caller.output_path(*out));
  bool is_empty = true;
  produce([&](const std::string& line) {
    is_empty = false;
    if (context.caller.stop().requested())
      throw Error(ErrorCode::busy, "the export was stopped before its end");
    if (file) {
      file->write(line);
    } else if (context.caller.client().stream && !context.caller.options().json) {
      context.caller.client().stream(line);
    } else {
      written.records.push_back(line);
    }
  });
  // Run in the wrong folder, an export would otherwise wipe out an earlier one.
  if (file && is_empty && size_of_file(written.file) > 0) {
    throw Error(
        ErrorCode::not_found,
        fmt::format("there is nothing to export here, so {} was not replaced", written.file),
        "run it in the project's folder, or add --all-workspaces");
  }
  if (file) file->commit();
  return written;
}

Json with_lines(Json json, const WrittenLines& lines) {
  if (!lines.file.empty()) {
    json["out"] = lines.file;
    return json;
  }
  Json& records = json["records"] = Json::array();
  for (const std::string& record : lines.records) records.push_back(Json::parse(record));
  return json;
}

}  // namespace annals::ops
