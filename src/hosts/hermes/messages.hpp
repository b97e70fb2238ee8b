// Hermes' messages. A branch or a compaction inserts copies of earlier ones, under new ids and
// often with new times, so a copy is known only by its content and its place.
#pragma once

#include <string>
#include <vector>

#include "hosts/common/transcript.hpp"

namespace annals::hosts::hermes {

struct Message {
  std::int64_t row = 0;
  Hash identity = 0;
  Time time = 0;
  std::string role;
  std::string content;
  std::string reasoning;
  std::string calls;    // A JSON list.
  std::string call_id;  // Of a result.
  std::string tool;     // Of a result.
};

// `own` without the copies of its own messages, and with the originals in place of the copies of
// `inherited` ones.
[[nodiscard]] std::vector<Message> without_copies(std::vector<Message> own,
                                                  const std::vector<Message>& inherited,
                                                  Time started);

// False if its list of calls is damaged; the rest is added all the same. `subagent` is the session
// that a result's call started, if any.
[[nodiscard]] bool add_message(const Message& message, std::string_view subagent,
                               Transcript& transcript);

}  // namespace annals::hosts::hermes
