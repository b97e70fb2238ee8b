#include "hosts/flat_calls.hpp"

#include <gtest/gtest.h>

#include "events/arguments.hpp"
#include "hosts/claude/host.hpp"

namespace annals::hosts {
namespace {

// "old|new" as it is recovered from the text alone, or "none".
std::string recovered(const std::string& old_json, const std::string& new_json) {
  json::Parser parser;
  Event call = tool_call(claude::tools, "Edit", "c",
                         parser
                             .parse(R"({"file_path":"/a","old_string":")" + old_json +
                                    R"(","new_string":")" + new_json + R"(","replace_all":false})")
                             .root);
  call.tool_kind = ToolKind::other;
  call.arguments.clear();
  call.edits.clear();
  recover_structure("claude", call);
  return call.edits.empty() ? "none"
                            : old_text(call, call.edits[0]) + "|" + new_text(call, call.edits[0]);
}

TEST(FlatCalls, KeepTheirLastNewlines) {
  EXPECT_EQ(recovered("a", "b"), "a|b");
  EXPECT_EQ(recovered("a\\n", "b\\n"), "a\n|b\n");
  EXPECT_EQ(recovered("a\\n", "a"), "a\n|a");
  EXPECT_EQ(recovered("a", "a\\n"), "a|a\n");
}

TEST(FlatCalls, GiveNoEditWhereAFilesLinesLookLikeArguments) {
  EXPECT_EQ(recovered("a", "x\\nallow_multiple: true\\ny"), "none");
  EXPECT_EQ(recovered("a", "x\\nallow_multiple: true"), "none");
  EXPECT_EQ(recovered("title: x\\ninstruction: do it\\nend", "b"), "none");
}

}  // namespace
}  // namespace annals::hosts
