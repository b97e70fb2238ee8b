// OpenCode's messages and their parts, which are the same in its JSON files and its database.
// The host edits them in place, so every event is revisable.
#pragma once

#include <string>
#include <string_view>

#include "hosts/common/transcript.hpp"

namespace annals::hosts::opencode {

inline constexpr std::string_view host_name = "opencode";

// One message of the transcript's current session. `data` must outlive it.
class Message {
 public:
  // `time` stands in if the data has none. `session` is the one that had the message first.
  Message(Transcript& transcript, std::string_view session, std::string_view id, json::Value data,
          Time time);

  // Before version 2, parts are kept apart. Give each in order, and then finish.
  void read_part(std::string_view id, json::Value part);
  void finish();

  // From version 2 a message holds its parts, and has a type instead of a role.
  void read_whole(std::string_view type);

  // Off for what an earlier reading has counted.
  bool counts_unknown = true;

 private:
  void read_text(Hash identity, json::Value part);
  void read_tool(Hash identity, json::Value part);
  [[nodiscard]] Hash identity_of(std::string_view id) const;
  void add(Hash identity, EventKind kind, std::string text);

  Transcript* transcript_;
  Hash session_;
  Hash identity_;
  json::Value data_;
  std::string summary_;  // If the message is a compaction's.
};

}  // namespace annals::hosts::opencode
