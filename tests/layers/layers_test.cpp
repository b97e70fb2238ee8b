#include <gtest/gtest.h>

#include <filesystem>
#include <map>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "support/scratch.hpp"

namespace annals::testing {
namespace {

// A part may include only itself and the parts on earlier rows.
const std::vector<std::vector<std::string_view>> rows{
    {"base"},
    {"db", "model", "shell"},
    {"events", "inference", "redact"},
    {"hosts", "board", "graph", "impact"},
    {"history", "postgres"},
    {"search", "guard", "verify"},
    {"answers", "profile", "setup", "team"},
    {"agent"},
    {"ops"},
    {"frontends/cli", "frontends/hooks", "frontends/http", "frontends/manual", "frontends/mcp"},
    {"program"}};

struct Part {
  std::string_view name;
  std::size_t row = 0;
};

// `path` is below src. The name is empty if no part holds it.
Part part_of(std::string_view path) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const std::string_view name : rows[row]) {
      if (is_within(path, name)) return {name, row};
    }
  }
  return {};
}

// Each file's content, by its path below src.
std::map<std::string, std::string> source_files() {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("src"))) {
    if (entry.is_regular_file())
      files[entry.path().lexically_relative(source_path("src"))] = read_whole(entry.path());
  }
  return files;
}

TEST(Layers, IncludesRunOneWay) {
  constexpr std::string_view directive = "#include \"";
  int includes = 0;
  for (const auto& [path, content] : source_files()) {
    const Part own = part_of(path);
    ASSERT_NE(own.name, "") << path << " has no row";
    for (const std::string_view line : split(content, '\n')) {
      if (!line.starts_with(directive)) continue;
      const Part other = part_of(line.substr(directive.size()));
      EXPECT_TRUE(other.name == own.name || other.row < own.row) << path << ": " << line;
      ++includes;
    }
  }
  EXPECT_GT(includes, 100);
}

}  // namespace
}  // namespace annals::testing
