#include "ops/profile/record.hpp"

#include <fmt/core.h>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "history/redaction.hpp"
#include "ops/core/operation.hpp"

namespace annals::ops {

profile::Recording recording_for(Context& context, const RecordArguments& arguments) {
  profile::Recording recording{
      .store = context.caller.store_folder(),
      .config = context.caller.config(),
      .session = {.host = recording_host,
                  .id = random_hex(8),
                  .cwd = context.caller.folder(),
                  .created = now()},
      .redactor = history::redactor_for(context.caller.config(), context.caller.root()),
      .warn = context.caller.client().warn};
  for (const std::string& label : arguments.label) {
    const auto [key, value] = key_and_value(label, "label");
    recording.settings.emplace_back(valid_utf8(key), valid_utf8(value));
  }
  recording.settings.emplace_back("machine", machine_name());
  const std::optional<std::int64_t>& clip = arguments.clip_tool_results;
  recording.settings.emplace_back("clip_tool_results", clip ? std::to_string(*clip) : "");
  return recording;
}

extern constinit const Operation record_operation{
    .name = "record",
    .summary = "Record an agent's requests through a proxy on this machine",
    .examples =
        "record --upstream http://127.0.0.1:11434 --port 11435\nrecord --upstream "
        "https://api.anthropic.com --label layout=stable",
    .is_local = true,
    .handler = handled_by_frontend<record_parameters>,
};

}  // namespace annals::ops
