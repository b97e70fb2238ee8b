// How one turn of a session ended, and whether the files that it changed are still as it left them.
#pragma once

#include "answers/conversation.hpp"
#include "history/store/transcript.hpp"

namespace annals::answers {

struct TouchedFile {
  enum class State : std::uint8_t {
    unchanged,   // Not written since the session ended.
    keeps_edit,  // Written since, perhaps only by a checkout, but the turn's last edit is in it.
    changed,
    gone
  };

  std::string path;  // From the top of the worktree.
  State state = State::changed;
};

struct Conclusion {
  Passage reply;                   // Empty if the work was cut short.
  std::vector<TouchedFile> files;  // A few, the last changed first.
};

// Of the turn that holds this position. Only its end is read. Call it in a snapshot.
[[nodiscard]] Conclusion conclusion_of(history::Store& store, const history::Session& session,
                                       std::int64_t position, const std::string& top);

}  // namespace annals::answers
