#include "hosts/settings/commented_json.hpp"

#include <gtest/gtest.h>

#include "hosts/follower.hpp"

namespace annals::hosts {
namespace {

std::string edited(const std::string& text, const std::function<void(Json&)>& change) {
  testing::Scratch scratch;
  return edit_json(scratch.write("settings.json", text), change).after.value_or("(removed)");
}

TEST(CommentedJson, GainsAndLosesAMemberAndKeepsAllElse) {
  const auto add = [](Json& file) { file["servers"]["annals"] = {{"args", {"mcp"}}}; };
  const auto remove = [](Json& file) { file["servers"].erase("annals"); };
  for (const std::string text :
       {"{\n  // why\n  \"servers\": {\n    \"a\": \"http://x/*\" // last\n  }\n}\n",
        "\xEF\xBB\xBF/* top */\r\n{\r\n\t\"servers\": {\r\n\t\t\"a\": [1,],\r\n\t},\r\n}",
        "{\"servers\": {\n  /* none, yet } */\n}, \"b\": 1}"}) {
    const std::string with = edited(text, add);
    EXPECT_EQ(Json::parse(without_comments(with))["servers"]["annals"]["args"][0], "mcp") << with;
    EXPECT_EQ(edited(with, remove), text);
  }
}

TEST(CommentedJson, LosesAnItemFromAnyPlaceInAList) {
  const std::string text = "{\"l\": [\n  1, // one\n  2, // two\n  3 // three\n]}";
  for (const int at : {0, 1, 2}) {
    const std::string left = edited(text, [at](Json& file) { file["l"].erase(at); });
    EXPECT_EQ(Json::parse(left, nullptr, true, true)["l"].size(), 2) << left;
    EXPECT_EQ(std::ranges::count(left, '/'), 6) << left;
  }
}

TEST(CommentedJson, KeepsAGroupThatHoldsNothingButAComment) {
  EXPECT_EQ(edited("{\n  \"servers\": {\n    // old\n    \"annals\": {}\n  }\n}",
                   [](Json& file) { file.erase("servers"); }),
            "{\n  \"servers\": {\n    // old\n  }\n}");
}

TEST(CommentedJson, MayHoldNothingButAComment) {
  EXPECT_EQ(edited("// mine", [](Json& file) { file["a"] = 1; }), "// mine\n{\n  \"a\": 1\n}\n");
}

}  // namespace
}  // namespace annals::hosts
