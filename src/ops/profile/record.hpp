// `annals record`, which frontends/http carries out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ops/context/context.hpp"
#include "ops/core/binding.hpp"
#include "profile/recorder.hpp"

namespace annals::ops {

// The host of the sessions that it records.
inline constexpr const char* recording_host = "record";

struct RecordArguments {
  std::optional<std::string> upstream;
  std::optional<std::int64_t> port;
  std::vector<std::string> label;
  std::optional<std::int64_t> clip_tool_results;
};

inline constexpr auto record_parameters = parameters_of<RecordArguments>(
    option<&RecordArguments::upstream>(
        "upstream", "URL", "the model server: Ollama, llama.cpp, OpenAI-style or Anthropic"),
    option<&RecordArguments::port>("port", "N",
                                   "listen on this port of 127.0.0.1 (default: a free one)"),
    option<&RecordArguments::label>("label", "KEY=VALUE",
                                    "a setting of this run, for profile compare"),
    option<&RecordArguments::clip_tool_results>("clip-tool-results", "BYTES",
                                                "cut each tool result to this on the way out"));

// A new session, with the labels and this machine's name as its settings.
[[nodiscard]] profile::Recording recording_for(Context& context, const RecordArguments& arguments);

}  // namespace annals::ops
