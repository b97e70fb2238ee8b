// The table of docs/limits.md. Each case runs under a cap on memory and on processor time.
#include <filesystem>

#include "base/text.hpp"
#include "cli/checkout.hpp"

namespace annals::testing {
namespace {

constexpr std::int64_t mebibyte = 1 << 20;

std::string repeated(std::string_view text, int times, std::string_view separator = "") {
  return join(Words(static_cast<std::size_t>(times), std::string(text)), separator);
}

struct Limits : ::testing::Test {
  // All that it printed.
  std::string capped(const Words& words, int status = 1, const std::string& input = "/dev/null") {
    Command command = box.command(words);
    command.input_path = input;
#ifndef ANNALS_SANITIZED  // Sanitizers reserve terabytes.
    command.words.insert(command.words.begin(), {"prlimit", "--data=536870912", "--cpu=10"});
#endif
    const Output output = box.execute(command);
    EXPECT_EQ(output.status, status) << one_line(output.out + output.err, 300);
    return output.out + output.err;
  }

  // It takes no room on the disk.
  std::string padded(std::string_view name, std::int64_t size, std::string_view start = "") {
    std::string path = box.write(name, start);
    std::filesystem::resize_file(path, static_cast<std::uintmax_t>(size));
    return path;
  }

  Checkout box{{{"package.json", "{}"}, {"a.js", ""}, {"a.test.js", "import './a.js'"}}};
};

TEST_F(Limits, OfLogs) {
  const std::string after = box.log("a").prompt("walrus").text();
  padded("home/.claude/projects/p/a.jsonl", 1024 * mebibyte, R"({"type":")");
  box.append("home/.claude/projects/p/a.jsonl",
             "x\n{\"a\":" + repeated("[", 100'000) + repeated("]", 100'000) + "}\n" + after);
  const std::string printed = capped({"index"}, 0);
  EXPECT_THAT(printed, HasSubstr("a.jsonl:1: the line is longer than 64 MiB"));
  EXPECT_THAT(printed, HasSubstr("a.jsonl:2: "));
  EXPECT_THAT(box.find({"walrus"}), ElementsAre("a:1"));
  padded("home/.cline/data/sessions/b/b.messages.json", 1024 * mebibyte, "{");
  EXPECT_THAT(capped({"index"}, 0), HasSubstr("256 MiB"));
}

TEST_F(Limits, OfSettings) {
  for (const char* name : {"project/annals.toml", "home/.config/annals/config.toml"}) {
    padded(name, 1024 * mebibyte);
    EXPECT_THAT(capped({"sessions"}), HasSubstr("1,048,576 bytes"));
    box.write(name, repeated("a", 300'000, ".") + " = 1");
    EXPECT_THAT(capped({"sessions"}), HasSubstr("10,000 dots"));
    box.write(name, repeated("a", 10'000, ".") + " = 1");
    EXPECT_THAT(capped({"sessions"}), HasSubstr("unknown key"));
    box.write(name, "a = " + repeated("[", 300'000));
    EXPECT_THAT(capped({"sessions"}), HasSubstr("256"));
    box.write(name, "");
  }
  box.write("home/.codex/config.toml", repeated("a", 300'000, ".") + " = 1");
  EXPECT_THAT(capped({"setup", "codex", "--yes"}), HasSubstr("10,000 dots"));
  box.write("home/.claude.json", repeated("{\"a\":", 100'000) + "1" + repeated("}", 100'000));
  EXPECT_THAT(capped({"setup", "claude", "--yes"}), HasSubstr("nested too deeply"));
  padded("home/.claude.json", 1024 * mebibyte);
  EXPECT_THAT(capped({"setup", "claude", "--yes"}), HasSubstr("67,108,864 bytes"));
}

TEST_F(Limits, OfTheBoard) {
  EXPECT_THAT(capped({"task", "add", "a", "--actor", repeated("a", 201)}), HasSubstr("200"));
  Words labelled{"task", "add", "a"};
  for (int label = 0; label < 33; ++label) labelled.push_back("--label=" + std::to_string(label));
  EXPECT_THAT(capped(labelled), HasSubstr("32"));
  EXPECT_THAT(capped({"board", "import", padded("large.jsonl", 1024 * mebibyte)}),
              HasSubstr("268,435,456 bytes"));
  const std::string issues = "{\"id\":\"a\",\"title\":\"kept\"}\n{\"id\":\"b\",\"title\":\"" +
                             repeated("x ", 5'000'000) + "\"}\n" +
                             R"({"id":"c","title":"c","more":)" + repeated("[", 100'000) +
                             repeated("]", 100'000) + "}\n";
  const std::string report = capped({"board", "import", box.write("issues.jsonl", issues)}, 0);
  EXPECT_THAT(report, ::testing::AllOf(HasSubstr("jsonl:2: an issue may have at most 8 MiB"),
                                       HasSubstr("jsonl:3: ")));
  EXPECT_THAT(box.ask({"task", "list"}).each("tasks", "title"), ElementsAre("kept"));
}

TEST_F(Limits, OfQueries) {
  const auto refusal = [&](const std::string& text) {
    return capped({"query", "--file", box.write("q", text)});
  };
  EXPECT_THAT(refusal("RETURN 1" + repeated(" ", 70'000)), HasSubstr("65,536 bytes"));
  EXPECT_THAT(refusal("RETURN " + repeated("(", 30'000)), HasSubstr("nested too deeply"));
  EXPECT_THAT(refusal("RETURN " + repeated("1", 30'000, "+")), HasSubstr("nested too deeply"));
  EXPECT_THAT(refusal("RETURN " + repeated("NOT ", 15'000) + "true"),
              HasSubstr("nested too deeply"));
  EXPECT_THAT(refusal(repeated("WITH 1 AS a ", 101) + "RETURN a"), HasSubstr("100 clauses"));
  EXPECT_THAT(refusal("RETURN size(range(1, 1000000000))"), HasSubstr("a million"));
  EXPECT_THAT(refusal("UNWIND range(1, 10001) AS n RETURN n"), HasSubstr("10,000"));
  EXPECT_THAT(capped({"search", "--regex", repeated("\\pL{1000}", 100)}), HasSubstr("too large"));
}

TEST_F(Limits, OfGraphs) {
  const auto refusal = [&](const std::string& path) {
    return capped({"graph", "create", "g", "--schema", path});
  };
  std::string types;
  std::string properties = "[nodes.A]\nkey = 'p0'\n[nodes.A.properties]\n";
  for (int i = 0; i <= 100; ++i) {
    types += "[nodes.T" + std::to_string(i) + "]\nkey = 'id'\nproperties = {id = 'text'}\n";
    properties += "p" + std::to_string(i) + " = 'text'\n";
  }
  EXPECT_THAT(refusal(padded("s.toml", 1024 * mebibyte)), HasSubstr("1,048,576 bytes"));
  EXPECT_THAT(refusal(box.write("s.toml", types)), HasSubstr("64 node types"));
  EXPECT_THAT(refusal(box.write("s.toml", properties)), HasSubstr("100 properties"));
  EXPECT_THAT(refusal(box.write("s.toml", repeated("a", 300'000, ".") + " = 1")),
              HasSubstr("10,000 dots"));
  box.ask({"graph", "create", "g", "--schema",
           box.write("s.toml", read_fixture("graph/town.toml") +
                                   "[[load]]\nfile = 'c.csv'\nnode = 'City'\n")});
  padded("c.csv", 1024 * mebibyte, "name\n\"" + repeated("x", 20 * mebibyte));
  EXPECT_THAT(capped({"graph", "load", "g", box.root()}), HasSubstr("16 MiB"));
}

TEST_F(Limits, OfTheDoorsForAgents) {
  EXPECT_THAT(capped({"mcp"}, 0, padded("input", 100 * mebibyte, "{")), HasSubstr("8 MiB"));
  EXPECT_THAT(capped({"mcp"}, 0, box.write("input", repeated("[", 1'000'000))),
              HasSubstr("-32700"));
  EXPECT_EQ(capped({"hook", "claude"}, 0, padded("input", 1024 * mebibyte, "{")), "");
  EXPECT_THAT(box.run({"doctor"}).out, HasSubstr("64 MiB"));
}

TEST_F(Limits, OfSourcesSelectTheirTests) {
  box.write("project/b.js", "");
  for (const std::string& source : {repeated("`${", 300'000), repeated("x;", 17 * mebibyte)}) {
    box.write("project/a.js", source);
    box.commit();
    EXPECT_THAT(capped({"affected", "--changed", "b.js"}, 0), HasSubstr("a.test.js"));
  }
}

}  // namespace
}  // namespace annals::testing
