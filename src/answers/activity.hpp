// A scope's prompts and tool calls, and the files, commands and errors that they share. It holds
// where each text is stored, and not the text.
#pragma once

#include <deque>
#include <unordered_map>

#include "history/store/block_steps.hpp"
#include "history/store/sessions.hpp"

namespace annals::answers {

// Edges, as indexes into two of Activity's lists.
using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

// Gives each distinct text an index. It does not own them.
struct Names {
  std::vector<std::string_view> texts;
  std::unordered_map<std::string_view, std::size_t> places;

  // Texts with one key share the first one's number.
  std::size_t place_of(std::string_view key, std::string_view text);
};

// Moving it keeps its texts where they are; a copy would point into the original.
struct Activity {
  struct Step {
    history::BlockId block = 0;
    std::int64_t seq = 0;
    Time time = 0;
    std::uint32_t session = 0;  // An index into the sessions that were given.
    std::uint32_t tool = 0;     // Of a call: an index into `tools`.
    std::uint16_t slot = 0;
    std::optional<bool> failed;  // Nothing without a result.
  };
  struct FileUse {
    std::size_t call = 0;
    std::string_view path;  // As it was logged.
    bool is_edit = false;
  };

  std::vector<history::StepsOfBlock> blocks;  // What the texts point into.
  std::vector<Step> prompts;
  std::vector<Step> calls;
  std::vector<FileUse> file_uses;
  std::vector<std::pair<std::size_t, std::string_view>> runs;  // A call and its command.
  Names tools;
  Names errors;
  Pairs led_to;       // A prompt and a call.
  Pairs failed_with;  // A call and an error.
};

// Throws if `stop` comes first.
[[nodiscard]] Activity survey_activity(history::Store& store,
                                       const std::vector<history::SessionId>& sessions,
                                       const Stop& stop);

struct Commands {
  Names names;
  Pairs ran;  // A call and a command.
};

[[nodiscard]] Commands commands_in(const Activity& activity);

// Files by their paths from the top of a worktree. Those depend on the disk, so they are not
// stored.
class UsedFiles {
 public:
  UsedFiles(const Activity& activity, const std::vector<history::Session>& sessions);
  UsedFiles(const UsedFiles&) = delete;
  UsedFiles& operator=(const UsedFiles&) = delete;
  ~UsedFiles() = default;

  // Adds the file if it is new.
  std::size_t place_of(std::string path);
  [[nodiscard]] const Names& names() const { return names_; }

  Pairs read;  // A call and a file.
  Pairs edited;

 private:
  std::deque<std::string> paths_;
  Names names_;
};

}  // namespace annals::answers
