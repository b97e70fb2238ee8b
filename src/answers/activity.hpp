// A scope's prompts and tool calls, and the files, commands and errors that they share. It holds
// where each text is stored, and not the text.
#pragma once

#include <unordered_map>

#include "history/store/sessions.hpp"
#include "history/store/transcript.hpp"

namespace annals::answers {

using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

// Numbers each text once.
struct Names {
  std::vector<std::string> texts;
  std::unordered_map<std::string, std::size_t> places;

  // Texts with one key share the first one's number.
  std::size_t place_of(const std::string& key, const std::string& text);
};

struct Activity {
  struct Step {
    std::size_t session = 0;  // A place in the list that was given.
    history::BlockId block = 0;
    std::size_t slot = 0;
    std::int64_t seq = 0;
    Time time = 0;
    std::size_t tool = 0;        // These two of a call.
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
