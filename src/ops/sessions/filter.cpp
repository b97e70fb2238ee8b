#include "ops/sessions/filter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "hosts/hosts.hpp"
#include "ops/context/context.hpp"

namespace annals::ops {

history::SessionFilter session_filter(Context& context, const SessionFilterArguments& arguments) {
  const std::string host = to_lower(arguments.host);
  if (!host.empty() && hosts::host_named(host) == nullptr) {
    // A log in Annals' own format may name any host.
    std::vector<std::string> names = history::stored_hosts(context.stores.history());
    for (const hosts::Host& known : hosts::all()) names.emplace_back(known.name);
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    if (!std::ranges::binary_search(names, host)) {
      throw Error(ErrorCode::usage, fmt::format("there is no host \"{}\"", host),
                  "the hosts are: " + join(names, ", "));
    }
  }
  return {.scope = context.stores.scope(),
          .host = host,
          .since = arguments.since.start,
          .until = arguments.until.end,
          .branch = arguments.branch};
}

std::vector<EventKind> kinds_named(const std::vector<std::string>& lists) {
  std::vector<EventKind> kinds;
  for (const std::string& list : lists) {
    for (const std::string_view name : split(list, ',')) {
      const std::optional<EventKind> kind = event_kind_named(to_lower(trim(name)));
      if (!kind || kind == EventKind::model_call) {
        throw Error(ErrorCode::usage, fmt::format("there is no kind \"{}\"", name),
                    "the kinds are: prompt, reply, reasoning, tool_call, tool_result, todo, "
                    "compaction, notice");
      }
      kinds.push_back(*kind);
    }
  }
  return kinds;
}

}  // namespace annals::ops
