#include <gtest/gtest.h>

#include <map>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/scratch.hpp"

namespace annals::testing {
namespace {

// A part may include only itself and parts on lower rows.
const std::map<std::string_view, int> rows{
    {"program", 8}, {"cli", 7},      {"hooks", 7},  {"mcp", 7},     {"render", 6}, {"api", 5},
    {"insight", 4}, {"setup", 4},    {"team", 4},   {"recall", 3},  {"guard", 3},  {"board", 2},
    {"graph", 2},   {"postgres", 3}, {"http", 7},   {"profile", 3}, {"impact", 2}, {"history", 2},
    {"manual", 7},  {"logs", 1},     {"redact", 1}, {"db", 0},      {"shell", 0},  {"base", -1}};

std::vector<std::string> parts_included_by(const std::string& source) {
  constexpr std::string_view directive = "#include \"";
  std::vector<std::string> parts;
  for (std::string_view line : split(source, '\n')) {
    if (!line.starts_with(directive)) continue;
    line.remove_prefix(directive.size());
    parts.emplace_back(line.substr(0, line.find('/')));
  }
  return parts;
}

TEST(Layers, IncludesRunOneWay) {
  int includes = 0;
  list_folder(source_path("src"), [&](const FolderEntry& part) {
    ASSERT_TRUE(rows.contains(part.name)) << part.name << " has no row";
    const std::string folder = source_path("src/") + std::string(part.name);
    list_folder(folder, [&](const FolderEntry& file) {
      const std::string path = folder + "/" + std::string(file.name);
      for (const std::string& other : parts_included_by(read_whole(path))) {
        EXPECT_TRUE(other == part.name ||
                    (rows.contains(other) && rows.at(other) < rows.at(part.name)))
            << path << " includes " << other;
        ++includes;
      }
    });
  });
  EXPECT_GT(includes, 100);
}

}  // namespace
}  // namespace annals::testing
