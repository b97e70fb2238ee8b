#include "impact/plan/cache.hpp"

#include <gmock/gmock.h>

#include "base/os/files.hpp"
#include "support/scratch.hpp"

namespace annals::impact {
namespace {

struct CacheTest : ::testing::Test {
  testing::Scratch scratch;
  ImpactSettings settings{.uses_cache = true};
  std::string file = scratch.path("cache/impact/summaries");

  CacheCounts use(const char* path, const std::string& content, std::uint64_t version = 1) const {
    SummaryCache cache(scratch.root(), settings, version);
    EXPECT_EQ(cache.summary_of(path, content), scan(path, content));
    return cache.save();
  }
};

TEST_F(CacheTest, AHitNeedsTheSameContentPathAndVersion) {
  const std::string source = "new URL('x', import.meta.url)";
  EXPECT_EQ(use("a/a.js", source).writes, 1);
  EXPECT_EQ(use("a/a.js", source).hits, 1);
  EXPECT_EQ(use("a/a.js", source + "; import 'b'").hits, 0);
  EXPECT_EQ(use("b/a.js", source).hits, 0);
  EXPECT_EQ(use("a/a.js", source, 2).hits, 0);
}

TEST_F(CacheTest, NoDamagedByteChangesASummary) {
  use("a.js", "import 'pool'");
  const std::string sound = testing::read_whole(file);
  for (std::size_t at = 0; at < sound.size(); ++at) {
    std::string damaged = sound;
    damaged[at] ^= 1;
    for (const std::string& bytes : {damaged, sound.substr(0, at)}) {
      scratch.write("cache/impact/summaries", bytes);
      EXPECT_EQ(use("a.js", "import 'pool'").hits, 0) << at;
    }
  }
}

TEST_F(CacheTest, ARecordCannotBeMovedToAnotherFileOrComeFromAnotherStore) {
  use("a.js", "import 'pool'");
  const std::string first = testing::read_whole(file);
  use("b.js", "");
  scratch.write("cache/impact/summaries",
                first.substr(0, 8) + testing::read_whole(file).substr(first.size() + 8));
  EXPECT_EQ(use("a.js", "import 'pool'").corrupt, 1);
  EXPECT_EQ(use("a.js", "import 'pool'").hits, 1);
  scratch.write("impact.key", "another key, 16b");
  EXPECT_EQ(use("a.js", "import 'pool'").hits, 0);
}

TEST_F(CacheTest, IsBoundedWithTheOldestOutFirst) {
  settings.cache_entries = 2;
  use("a.js", "");
  use("b.js", "");
  EXPECT_EQ(use("c.js", "").evictions, 1);
  EXPECT_EQ(use("b.js", "").hits, 1);
  settings.cache_bytes = 30;
  EXPECT_EQ(use("c.js", "").evictions, 1);
  settings = {.uses_cache = true};
  EXPECT_EQ(use("long.js", std::string((4 << 20) + 1, ' ')).writes, 0);
  EXPECT_EQ(use("wide.js", "import '" + std::string(128 << 10, 'x') + "'").writes, 0);
}

TEST_F(CacheTest, OneThatIsOffOrCannotBeWrittenOnlyScans) {
  settings.uses_cache = false;
  EXPECT_EQ(use("a.js", "import 'pool'").writes, 0);
  EXPECT_FALSE(exists(scratch.path("impact.key")));
  settings.uses_cache = true;
  scratch.write("cache", "a file in the folder's place");
  EXPECT_EQ(use("a.js", "import 'pool'").writes, 0);
}

}  // namespace
}  // namespace annals::impact
