// The README and each page of docs/, followed as a reader would.
#include <fmt/core.h>

#include <filesystem>
#include <regex>

#include "base/text.hpp"
#include "cli/sandbox.hpp"
#include "hosts/common/jsonl.hpp"
#include "ops/operations.hpp"

namespace annals::testing {
namespace {

Words manual_pages() {
  Words pages{"README.md", "CONTRIBUTING.md"};
  list_folder(source_path("docs"), [&](const FolderEntry& file) {
    if (file.name.ends_with(".md")) pages.push_back(fmt::format("docs/{}", file.name));
  });
  std::ranges::sort(pages);
  return pages;
}

Words blocks_in(const std::string& page, const std::string& language) {
  Words blocks;
  std::optional<std::string_view> open;
  for (const std::string_view line : split(page, '\n')) {
    if (line.starts_with("```")) {
      open = open ? std::nullopt : std::optional(line.substr(3));
      if (open == language) blocks.emplace_back();
    } else if (open == language) {
      blocks.back() += fmt::format("{}\n", line);
    }
  }
  return blocks;
}

Words commands_in(const std::string& page, const std::string& language) {
  Words commands;
  const std::string lines = join(blocks_in(page, language), "");
  for (const std::string_view line : split(lines, '\n')) {
    if (is_one_of(line.substr(0, line.find(' ')), {"annals", "export", "cp", "mkdir", "mv"}))
      commands.emplace_back(line);
  }
  return commands;
}

std::string with_each(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

// The demo's logs and code, as their own.
struct Reader : Sandbox {
  Reader() {
    folder = path("home/work/shop-api");
    const std::string demo = source_path("examples/demo/home");
    for (const auto& file : std::filesystem::recursive_directory_iterator(demo)) {
      if (!file.is_regular_file()) continue;
      const std::string name = file.path().string().substr(demo.size());
      write((name.starts_with("/shop-api") ? "home/work" : "home") + name,
            with_each(read_whole(file.path()), "/home/dev/shop-api", folder));
    }
    write("home/work/shop-api/package.json", R"({"scripts": {"test": "node --version"}})");
    write("home/work/shop-api/exports/customers.csv", "id;name;notes\n1;Ann;\n");
    git(folder, {"init", "-q"});
    git(folder, {"add", "."});
    git(folder, {"commit", "-qm", "start"});
    git(folder, {"update-ref", "refs/remotes/origin/main", "HEAD"});
    save(ClaudeLog("old", path("home/old/shop-api")).prompt("before the move"));
    save(ClaudeLog("client", path("home/clients/old-project")).prompt("for a client"));
    ask({"index"});
    ask({"index", path("home/recordings")});
  }

  Output type(const std::string& script, const std::string& flag) {
    return execute({{"bash", "-exo", "pipefail", "-c",
                     fmt::format("annals() {{ {} {} \"$@\"; }}\n{}", shell_quoted(ANNALS_PROGRAM),
                                 flag, script)},
                    Environment(variables),
                    folder});
  }
};

class Manual : public ::testing::TestWithParam<std::string> {
 protected:
  std::string page = read_whole(source_path(GetParam()));
  Reader reader;
};

// Blocks marked sh are run. In unmarked ones, which start servers or name a reader's own files, the
// commands are parsed.
TEST_P(Manual, ExamplesWork) {
  std::string schema;
  for (const std::string& toml : blocks_in(page, "toml")) {
    if (starts_with_one_of(toml, {"[nodes", "[[load]]"})) {
      reader.write("home/work/shop-api/shop.toml", schema += toml + "\n");
      continue;
    }
    reader.configure(toml);
    reader.ask({"sessions", "--db", "local"});
    reader.configure("");
  }
  for (const std::string& log : blocks_in(page, "json"))
    EXPECT_THAT(reader.ask({"index", reader.write("feed.jsonl", log)}).out,
                ::testing::AllOf(HasSubstr(R"("sessions":1)"), HasSubstr(R"("skipped_lines":0)")));
  for (const std::string& shown : blocks_in(page, "console")) {
    const std::size_t end = shown.find('\n');
    EXPECT_EQ(reader.type(with_each(shown.substr(0, end), "$ scripts/run", "annals"), "").out,
              shown.substr(end + 1));
  }
  std::string script = join(commands_in(page, "sh"), "\n");
  if (contains(script, "postgresql://")) {
    reader.server = std::make_unique<bench::ScratchPostgres>(Words{"fsync=off"});
    for (const char* role : {"developers", "auditors"}) reader.server->add_role(role);
    script = std::regex_replace(script, std::regex("postgresql://\\S*"),
                                shell_quoted(reader.server->url()));
  }
  for (const Output& output :
       {reader.type(script, "--yes"), reader.type(join(commands_in(page, ""), "\n"), "--help")})
    EXPECT_EQ(output.status, 0) << output.err;

  const std::regex link(R"(\]\(([^):#]*)#?([^):]*)\))");
  for (std::sregex_iterator found(page.begin(), page.end(), link), end; found != end; ++found) {
    const std::string own = source_path(GetParam());
    const std::string target =
        found->length(1) == 0 ? own : fmt::format("{}/{}", parent_folder(own), found->str(1));
    ASSERT_TRUE(exists(target)) << found->str();
    if (found->length(2) == 0) continue;
    const std::string headings =
        std::regex_replace(to_lower(read_whole(target)), std::regex("[?,']"), "");
    EXPECT_TRUE(contains(headings, "# " + with_each(found->str(2), "-", " ") + "\n"))
        << found->str();
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Manual, ::testing::ValuesIn(manual_pages()), [](const auto& page) {
  return std::filesystem::path(page.param).stem().string();
});

TEST(Help, EachExampleParses) {
  Reader reader;
  std::string script;
  for (const ops::Operation* operation : ops::operations()) {
    for (const std::string_view example : split(operation->examples, '\n'))
      script += fmt::format("annals {}\n",
                            example.substr(0, std::min(example.find(" < "), example.find(" | "))));
  }
  const Output output = reader.type(script, "--help");
  EXPECT_EQ(output.status, 0) << output.err;
}

}  // namespace
}  // namespace annals::testing
