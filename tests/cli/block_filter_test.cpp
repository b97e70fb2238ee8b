#include <fmt/core.h>

#include "cli/sandbox.hpp"
#include "history/store/block_filter.hpp"

namespace annals::testing {
namespace {

void save_animals(Sandbox& box) {
  for (const char* animal : {"narwhal", "pelican", "wombat"})
    box.save(box.log(animal).prompt(fmt::format("feed the {} at noon", animal)));
}

bool a_filter_holds(const Sandbox& box, std::string_view text) {
  history::Store store(box.store(), {});
  for (db::Rows rows = store.db().query("SELECT body FROM block_filters"); rows.next();) {
    if (history::BlockFilter(rows.bytes(0)).may_hold(history::grams_of(text, false))) return true;
  }
  return false;
}

TEST(BlockFilter, AScanReadsOnlyTheBlocksThatHoldWhatItNeeds) {
  Sandbox box;
  save_animals(box);
  EXPECT_EQ(box.ask({"search", "--literal", "narwhal"})["blocks_read"], "1");
  EXPECT_EQ(box.ask({"search", "--literal", "--ignore-case", "NARWHAL"})["blocks_read"], "1");
  EXPECT_EQ(box.ask({"search", "--regex", "(narwhal|wombat) at \\w+"})["blocks_read"], "2");
  EXPECT_EQ(box.ask({"search", "--regex", "n[a-z]+l"})["blocks_read"], "3");
}

TEST(BlockFilter, OneThatIsMissingOrDamagedHidesNothing) {
  for (const char* harm : {"DELETE FROM block_filters", "UPDATE block_filters SET version = 0",
                           "UPDATE block_filters SET body = zeroblob(length(body))"}) {
    Sandbox box;
    save_animals(box);
    box.ask({"index"});
    history::Store store(box.store(), {});
    db::Transaction transaction = store.db().write();
    store.db().execute(harm);
    transaction.commit();
    EXPECT_THAT(box.find({"--literal", "narwhal"}), ElementsAre("narwhal:1")) << harm;
  }
}

TEST(BlockFilter, FollowsAGrowingLogAndKeepsNothingRedactedOrForgotten) {
  Sandbox box;
  save_animals(box);
  box.ask({"index"});
  box.save(box.log("wombat").prompt("feed the wombat at noon").prompt("and the quokka too"));
  EXPECT_THAT(box.find({"--literal", "quokka"}), ElementsAre("wombat:2"));

  box.configure("[[redact.rules]]\npattern = \"quokka\"\n");
  box.ask({"redact", "--yes"});
  box.ask({"forget", "pelican", "--yes"});
  EXPECT_FALSE(a_filter_holds(box, "the quokka"));
  EXPECT_FALSE(a_filter_holds(box, "the pelican"));
  EXPECT_TRUE(a_filter_holds(box, "the narwhal"));
}

}  // namespace
}  // namespace annals::testing
