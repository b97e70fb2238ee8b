#include "history/index/word_index.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>
#include <random>

#include "support/scratch.hpp"

namespace annals::history {
namespace {

Entry analysed(const std::string& text) {
  Entry entry{.event = {.text = text}};
  TermCounter().analyse(entry);
  return entry;
}

using Counts = std::map<EntryId, float>;

Counts listed_for(Store& store, const std::string& word) {
  Counts counts;
  EntryId previous = -1;
  for (const Posting& posting : postings_of(store, Vocabulary().term_of_whole(word))) {
    EXPECT_GT(posting.entry, std::exchange(previous, posting.entry));
    counts[posting.entry] = posting.frequency;
  }
  return counts;
}

TEST(WordIndex, AgreesWithAPlainMapThroughRewritesAndMerges) {
  const testing::Scratch scratch;
  Store store(scratch.path("store"), {});
  const db::Transaction transaction = store.db().write();
  WordIndexWriter writer(store);
  std::mt19937 random(1);
  std::map<EntryId, std::map<std::string, int>> model;
  std::map<EntryId, Entry> entries;
  for (int step = 0; step < 3000; ++step) {
    const auto id = static_cast<EntryId>(random() % 1000);
    writer.remove(id, entries[id]);
    model[id].clear();
    std::string text;
    for (auto left = random() % 40; left > 0; --left) {
      const std::string word = fmt::format("w{}", random() % (1 + random() % 4000));
      if (model[id][word] == 2) continue;
      ++model[id][word];
      text += word + " ";
    }
    writer.add(id, entries[id] = analysed(text));
    if (random() % 10 == 0) writer.flush();
  }
  writer.flush();

  std::map<std::string, Counts> expected;
  for (const auto& [id, words] : model) {
    for (const auto& [word, count] : words) expected[word][id] = static_cast<float>(count);
  }
  for (int number = 0; number < 4100; ++number) {
    const std::string word = fmt::format("w{}", number);
    ASSERT_EQ(listed_for(store, word), expected[word]) << word;
  }
  EXPECT_LT(store.db().integer("SELECT count(*) FROM word_segments"), 25);
}

TEST(WordIndex, AnEntryWithMoreWordsThanAnyTableHoldsLosesNone) {
  const testing::Scratch scratch;
  Store store(scratch.path("store"), {});
  const db::Transaction transaction = store.db().write();
  std::string text;
  for (int number = 0; number < 800'000; ++number) text += fmt::format("a{0}_b{0} ", number);
  WordIndexWriter writer(store);
  writer.add(1, analysed("a5"));
  writer.add(2, analysed(text + "a5"));
  writer.flush();
  EXPECT_EQ(listed_for(store, "a5"), (Counts{{1, 1}, {2, 2}}));
  for (const char* word : {"b0", "a400000", "a799999b799999"}) {
    EXPECT_EQ(listed_for(store, word), (Counts{{2, 1}})) << word;
  }
}

}  // namespace
}  // namespace annals::history
