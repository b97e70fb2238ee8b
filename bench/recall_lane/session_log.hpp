// Writes one session as Claude Code does, with all its envelope, and keeps what is true of it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/time.hpp"
#include "events/event.hpp"
#include "recall_lane/corpus.hpp"

namespace annals::bench {

struct WrittenEvent {
  std::string_view session;
  std::int64_t seq;
  std::string_view text;  // Decoded.
  std::string_view line;
};

class SessionLog {
 public:
  SessionLog(Random& random, Corpus& corpus, std::string cwd, Time start,
             std::function<void(const WrittenEvent&)> on_event);

  // A prompt, some tool calls, and a reply.
  void add_turn();
  void add_prompt(const std::string& text);
  void add_reply(const std::string& text);
  void add_shell_call(const std::string& command, const std::string& output,
                      bool has_failed = false);
  // A build fails, the file is edited, and the build passes.
  void add_fix(const std::string& error, const std::string& file);

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] std::int64_t events() const { return events_; }
  [[nodiscard]] const Tokens& tokens() const { return tokens_; }

 private:
  void add_tool_step();
  void add_call(std::string_view tool,
                const std::vector<std::pair<std::string_view, std::string>>& input,
                const std::string& output, bool has_failed = false);
  void start_response();
  void add_block(const std::string& block, std::string_view text);
  void add_line(std::string_view type, const std::string& fields, std::string_view text);
  [[nodiscard]] std::string new_uuid();

  Random* random_;
  Corpus* corpus_;
  std::string cwd_;
  Time time_;
  std::function<void(const WrittenEvent&)> on_event_;
  std::string id_;
  bool is_in_chinese_;
  std::string last_uuid_;
  std::string response_id_;
  Tokens response_tokens_;
  Tokens tokens_;
  std::int64_t events_ = 0;
};

[[nodiscard]] std::string json_quoted(std::string_view text);

}  // namespace annals::bench
