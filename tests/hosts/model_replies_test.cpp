// Shapes of reply that `record` meets.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "hosts/follower.hpp"
#include "hosts/model_api/exchange.hpp"

namespace annals::hosts {
namespace {

Follower replied(std::string_view body) { return {.events = read_reply(body)}; }

TEST(ModelReplies, KeepReasoningApartFromTheReply) {
  for (
      const char* body :
      {R"({"choices":[{"message":{"reasoning":"hm","content":"Plums."}}]})",
       R"({"output":[{"type":"reasoning","summary":[{"text":"hm"}]},{"content":[{"text":"Plums."}]}]})",
       R"({"output":[{"type":"reasoning","content":[{"text":"hm"}]},{"content":[{"text":"Plums."}]}]})"})
    EXPECT_EQ(replied(body).outline(), (Texts{"reasoning: hm", "reply: Plums."})) << body;
}

TEST(ModelReplies, GiveEachItemOnceWhetherOrNotTheEndListsItAgain) {
  const std::string item = R"({"type":"shell_call","call_id":"c","action":{"commands":["ls"]}})";
  for (const std::string& again : {std::string(), item}) {
    const Follower reply =
        replied(fmt::format(R"(data: {{"type":"response.output_item.done","item":{}}}
data: {{"type":"response.completed","response":{{"status":"completed","output":[{}]}}}}
)",
                            item, again));
    ASSERT_EQ(reply.events.size(), 2);
    EXPECT_EQ(reply.events[1].command, "ls");
  }
  EXPECT_EQ(
      replied(
          R"({"output":[{"type":"apply_patch_call","operation":{"type":"create_file","path":"a","diff":"+x"}}]})")
          .events.at(1)
          .files_edited,
      Texts{"a"});
}

TEST(ModelReplies, CountCacheWritesAndCompactions) {
  EXPECT_EQ(
      replied(
          R"({"usage":{"input_tokens":10,"input_tokens_details":{"cached_tokens":6,"cache_write_tokens":3}}})")
          .tokens(),
      (Tokens{.input = 1, .cache_read = 6, .cache_write = 3}));
  EXPECT_EQ(
      replied(
          R"({"usage":{"input_tokens":1,"iterations":[{"type":"compaction","input_tokens":50},{"type":"message","input_tokens":1}]}})")
          .tokens(),
      Tokens{.input = 51});
}

TEST(ModelReplies, SayWhenTheyDidNotEndWell) {
  const std::string part = R"(data: {"choices":[{"delta":{"content":"Plu"}}]})"
                           "\n";
  EXPECT_EQ(replied(part).events[0].marks->failure, "cut_off");
  EXPECT_EQ(replied(part + "data: [DONE]\n").events[0].marks->failure, "");
  EXPECT_EQ(replied(R"({"stop_reason":"model_context_window_exceeded"})").events[0].marks->failure,
            "cut_off");
  EXPECT_TRUE(replied(R"(data: {"type":"error","message":"outage"})").events[0].failed);
}

}  // namespace
}  // namespace annals::hosts
