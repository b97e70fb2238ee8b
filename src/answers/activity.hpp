// A scope's prompts and tool calls, and the files, commands and errors that they share. It holds
// where each text is stored, and not the text.
#pragma once

#include <unordered_map>

#include "history/store/sessions.hpp"
#include "history/store/transcript.hpp"

namespace annals::answers {

// Edges, as indexes into two of Activity's lists.
using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

// Interns strings: gives each distinct one an index.
struct Names {
  std::vector<std::string> texts;
  std::unordered_map<std::string, std::size_t> places;

  // Texts with one key share the first one's number.
  std::size_t place_of(const std::string& key, const std::string& text);
};

struct Activity {
  struct Step {
    std::size_t session = 0;  // An index into the sessions that were given.
    history::BlockId block = 0;
    std::size_t slot = 0;
    std::int64_t seq = 0;
    Time time = 0;
    std::size_t tool = 0;        // Of a call: an index into `tools`.
    std::optional<bool> failed;  // Nothing without a result.
  };

  std::vector<Step> prompts;
  std::vector<Step> calls;
  Names tools;
  Names files;
  Names commands;
  Names errors;
  Pairs led_to;  // A prompt and a call.
  Pairs read;    // These four start from a call.
  Pairs edited;
  Pairs ran;
  Pairs failed_with;
};

// One pass on all cores. Throws if `stop` comes first.
[[nodiscard]] Activity survey_activity(history::Store& store,
                                       const std::vector<history::Session>& sessions,
                                       const Stop& stop);

}  // namespace annals::answers
