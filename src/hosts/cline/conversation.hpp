// Messages in Anthropic's style, as Cline and its forks keep them. An editor extension puts tool
// results and what the person typed in the text of "user" messages.
#pragma once

#include <string>
#include <string_view>

#include "hosts/common/tools.hpp"
#include "hosts/common/transcript.hpp"

namespace annals::hosts::cline {

class Conversation {
 public:
  // What differs between the hosts. Both may change the event.
  class Dialect {
   public:
    Dialect() = default;
    Dialect(const Dialect&) = delete;
    Dialect& operator=(const Dialect&) = delete;
    virtual ~Dialect() = default;

    // `arguments` do not exist for a call that was only markup in a reply.
    virtual void complete_call(Event& call, json::Value arguments) = 0;
    virtual void complete_result(Event& result, ToolKind kind) = 0;
  };

  Conversation(Transcript& transcript, Tools tools, Dialect& dialect, bool is_from_extension)
      : transcript_(&transcript),
        tools_(tools),
        dialect_(&dialect),
        is_from_extension_(is_from_extension) {}

  // Its blocks take the identities after `identity`, and the last of these is returned. The text of
  // an injected message is no prompt.
  Hash read_message(Hash identity, json::Value message, bool is_injected = false);

 private:
  void read_block(Hash identity, json::Value block);
  void read_text(Hash identity, std::string_view text);
  void read_written_result(Hash identity, std::string_view text);
  void add_call(Hash identity, Event&& call, json::Value arguments);
  void add_result(Hash identity, Event&& result);

  Transcript* transcript_;
  Tools tools_;
  Dialect* dialect_;
  bool is_from_extension_;
  RecentKeys open_calls_;  // Their kinds.
  std::string call_id_;    // Of the latest call that was only markup.

  // Of the message being read.
  bool is_user_ = false;
  bool is_injected_ = false;
  bool awaits_output_ = false;
};

}  // namespace annals::hosts::cline
