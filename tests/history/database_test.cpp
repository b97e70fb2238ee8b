#include "db/database.hpp"

#include <gtest/gtest.h>

#include <array>

#include "base/error.hpp"
#include "base/os/lock.hpp"
#include "support/scratch.hpp"

namespace annals::testing {
namespace {

constexpr std::array<const char*, 3> steps{
    "CREATE TABLE notes(text); INSERT INTO notes VALUES ('kept')",
    "ALTER TABLE notes ADD COLUMN rank DEFAULT 7", "DELETE FROM notes; this is not SQL"};

db::Schema version(std::size_t number) { return {std::span(steps).first(number)}; }

std::string error_on_opening(const std::string& path, std::size_t number) {
  try {
    const db::Database database(path, version(number));
  } catch (const Error& error) {
    return std::string(name_of(error.code()));
  }
  return "none";
}

TEST(Database, MigratesForwardAndAFailedMigrationChangesNothing) {
  const Scratch scratch;
  const std::string path = scratch.path("a.db");
  EXPECT_EQ(db::Database(path, version(1)).version(), 1);
  EXPECT_EQ(error_on_opening(path, 3), "internal");
  EXPECT_EQ(db::Database(path, version(1)).integer("SELECT count(*) FROM notes"), 1);
  EXPECT_EQ(db::Database(path, version(2)).integer("SELECT rank FROM notes WHERE text = 'kept'"),
            7);
}

TEST(Database, AQueryKeepsItsOwnCopyOfText) {
  const Scratch scratch;
  db::Database database(scratch.path("a.db"), version(1));
  std::string text = "as given";
  db::Rows rows = database.query("SELECT ?", text);
  text[0] = 'X';
  ASSERT_TRUE(rows.next());
  EXPECT_EQ(rows.text(0), "as given");
}

TEST(Database, AFileFromANewerReleaseOrAnotherProgramIsRefusedUntouched) {
  Scratch scratch;
  const std::string path = scratch.path("a.db");
  db::Database(path, version(2)).checkpoint();
  const std::string before = read_whole(path) + read_whole(path + "-wal");
  EXPECT_EQ(error_on_opening(path, 1), "newer_format");
  EXPECT_EQ(read_whole(path) + read_whole(path + "-wal"), before);

  const std::string text(200, 'x');
  EXPECT_EQ(error_on_opening(scratch.write("b.db", text), 1), "damaged");
  EXPECT_EQ(read_whole(scratch.path("b.db")), text);
}

TEST(Database, AWriteHoldsTheLockAndRollsBackUnlessCommitted) {
  const Scratch scratch;
  db::Database database(scratch.path("a.db"), version(1));
  const auto is_free = [&] {
    return take_lock(database.path() + ".lock", Stop().within(0)).has_value();
  };
  {
    const db::Transaction transaction = database.write();
    database.execute("DELETE FROM notes");
    EXPECT_FALSE(is_free());
  }
  EXPECT_TRUE(is_free());
  EXPECT_EQ(database.integer("SELECT count(*) FROM notes"), 1);
}

TEST(Database, ClosingNeverCheckpoints) {
  const Scratch scratch;
  const std::string path = scratch.path("a.db");
  ASSERT_EQ(error_on_opening(path, 1), "none");
  EXPECT_EQ(read_whole(path).find("kept"), std::string::npos);
  EXPECT_NE(read_whole(path + "-wal").find("kept"), std::string::npos);
}

}  // namespace
}  // namespace annals::testing
