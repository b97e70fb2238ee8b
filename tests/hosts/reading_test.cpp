// How a log's bytes are read: in pieces, compressed, damaged, rewritten.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <array>

#include "base/text.hpp"
#include "hosts/follower.hpp"

namespace annals::hosts {
namespace {

using testing::zstd_frame;

constexpr std::array<std::string_view, 7> fixtures = {
    "claude/three_turns.jsonl", "claude/traps.jsonl", "codex/bare.jsonl", "codex/envelope.jsonl",
    "codex/paginated.jsonl",    "dsh/v0.jsonl",       "dsh/v4.jsonl"};

std::string host_of(std::string_view fixture) { return std::string(split(fixture, '/').front()); }

std::string prompt_line(const std::string& text, const std::string& members = "") {
  return R"({"type":"user","sessionId":"s","uuid":")" + std::to_string(hash_text(text)) + "\"," +
         members + R"("message":{"content":")" + text + "\"}}\n";
}

// Cut with no regard for lines.
std::string in_frames(std::string_view log, std::size_t frame_bytes) {
  std::string frames;
  for (std::size_t at = 0; at < log.size(); at += frame_bytes) {
    frames += zstd_frame(log.substr(at, frame_bytes));
  }
  return frames;
}

Follower read_in_pieces(const std::string& host, std::string_view bytes, std::string_view name,
                        const std::vector<std::size_t>& sizes) {
  testing::Scratch scratch;
  Follower log{host, scratch.path(name)};
  for (const std::size_t size : sizes) {
    scratch.append(name, bytes.substr(0, size));
    bytes.remove_prefix(std::min(size, bytes.size()));
    log.read();
  }
  scratch.append(name, bytes);
  return log.read();
}

// Everything but the file's own age.
bool reads_alike(const Follower& pieces, Follower whole) {
  whole.session.created = pieces.session.created;
  return pieces.events == whole.events && pieces.session == whole.session &&
         pieces.unknown_records == whole.unknown_records && pieces.problems.empty() &&
         pieces.repeats == 0 && pieces.restarts == 0 && pieces.cursor.line == whole.cursor.line;
}

TEST(Reading, ALogCutAtEveryByteYieldsEachEventOnce) {
  for (const std::string_view fixture : fixtures) {
    const std::string log = testing::read_fixture(fixture);
    const Follower whole = read_log(host_of(fixture), log);
    for (const auto& [name, bytes] :
         {std::pair("log.jsonl", log), std::pair("log.jsonl.zst", in_frames(log, 700))}) {
      const std::vector<std::size_t> single_bytes(bytes.size(), 1);
      EXPECT_TRUE(reads_alike(read_in_pieces(whole.host, bytes, name, single_bytes), whole))
          << fixture << " as " << name;
    }
  }
}

RC_GTEST_PROP(Reading, AnyPiecesAndFramesEqualTheWhole, ()) {
  const std::string_view fixture = fixtures.at(*rc::gen::inRange<std::size_t>(0, fixtures.size()));
  const auto size = rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, 3000));
  const auto sizes = *rc::gen::container<std::vector<std::size_t>>(8, size);
  const bool compressed = *rc::gen::arbitrary<bool>();
  const std::string log = testing::read_fixture(fixture);
  const Follower pieces = read_in_pieces(host_of(fixture), compressed ? in_frames(log, *size) : log,
                                         compressed ? "log.jsonl.zstd" : "log.jsonl", sizes);
  RC_ASSERT(reads_alike(pieces, read_log(host_of(fixture), log)));
}

RC_GTEST_PROP(Reading, DamageAnywhereGivesValidTextAndNoCrash, ()) {
  const std::string_view fixture = fixtures.at(*rc::gen::inRange<std::size_t>(0, fixtures.size()));
  std::string log = testing::read_fixture(fixture);
  if (*rc::gen::arbitrary<bool>()) log = in_frames(log, 700);
  for (int flips = 0; flips < 12; ++flips) {
    log[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, log.size()))] =
        *rc::gen::resize(100, rc::gen::arbitrary<char>());
  }
  for (const Event& event : read_log(host_of(fixture), log).events) {
    RC_ASSERT(valid_utf8(event.text) == event.text);
  }
}

TEST(Reading, CrlfABomBlankLinesAndNulsLoseNothing) {
  const std::string log = "\xEF\xBB\xBF" + prompt_line("a") + "\n  \n" + std::string(300, '\0') +
                          prompt_line("b") + std::string(trim(prompt_line("c")));
  const Follower read = read_log("claude", replaced(log, "\n", "\r\n"));
  EXPECT_EQ(read.outline(), (Texts{"prompt: a", "prompt: b", "prompt: c"}));
  EXPECT_EQ(read.problems, Texts{});
}

TEST(Reading, WhatSimdjsonRefusesIsRepaired) {
  const Follower log =
      read_log("claude", prompt_line(R"(\ud83d \ude00 \ud83d\ude00 \\ud83d \ud83d\u0041)") +
                             prompt_line(R"(\udc00)") + prompt_line(R"(\ud83d\u0042)") +
                             prompt_line("big", R"("n":[123456789012345678901234567890,-1e999],)") +
                             prompt_line("bad \xC3 \\ud800"));
  EXPECT_EQ(log.outline(), (Texts{"prompt: \uFFFD \uFFFD 😀 \\ud83d \uFFFDA", "prompt: \uFFFD",
                                  "prompt: \uFFFDB", "prompt: big", "prompt: bad \uFFFD \uFFFD"}));
  EXPECT_EQ(log.problems, Texts{"5: invalid UTF-8 (kept)"});
}

TEST(Reading, ABadLineCostsItselfAndKeepsItsNumberAcrossReadings) {
  const std::string first(trim(prompt_line("a")));
  const Follower log = read_in_pieces("claude", first + "\n{\"torn\n\n[1]\n" + prompt_line("b"),
                                      "log.jsonl", {first.size(), 4, 5});
  EXPECT_EQ(log.outline(), (Texts{"prompt: a", "prompt: b"}));
  EXPECT_EQ(log.problems, (Texts{"2: not valid JSON", "4: not a JSON object"}));
}

TEST(Reading, AFileThatIsNotUtf8IsOneProblem) {
  std::string utf16;
  for (const char byte : testing::read_fixture(fixtures[0])) utf16 += {byte, '\0'};
  std::string noise;
  for (std::uint64_t at = 0; at < 100'000; ++at) noise += static_cast<char>(hash_number(at));
  EXPECT_EQ(read_log("claude", "\xFF\xFE" + utf16).problems,
            Texts{"1: the file is UTF-16; convert it to UTF-8"});
  EXPECT_EQ(read_log("claude", utf16).problems, Texts{"1: the file is not UTF-8 text"});
  EXPECT_EQ(read_log("claude", noise).problems, Texts{"1: the file is not UTF-8 text"});
}

TEST(Reading, ALongLineIsKeptAndOneOverTheLimitIsSkipped) {
  const std::string long_text(40 << 20, 'x');
  const Follower log =
      read_log("claude", prompt_line(long_text) + prompt_line(std::string(max_line_bytes, 'y')) +
                             "?\n" + prompt_line("b"));
  ASSERT_EQ(log.events.size(), 2);
  EXPECT_TRUE(log.events[0].text == long_text);
  EXPECT_EQ(log.events[1].text, "b");
  EXPECT_EQ(log.problems, (Texts{"2: the line is longer than 64 MiB", "3: not valid JSON"}));
}

TEST(Reading, ALogThatShrankOrChangedIsReadAgainWithTheSameKeys) {
  for (const bool compressed : {false, true}) {
    testing::Scratch scratch;
    Follower log{"claude", scratch.path("log.jsonl")};
    for (const std::string& content : {prompt_line("a") + prompt_line("b"),
                                       prompt_line("a") + prompt_line("c"), prompt_line("d")}) {
      scratch.write("log.jsonl", compressed ? zstd_frame(content) : content);
      log.read().read();
    }
    EXPECT_EQ(log.outline(), (Texts{"prompt: a", "prompt: b", "prompt: c", "prompt: d"}));
    EXPECT_EQ(log.restarts, 2);
  }
}

TEST(Reading, AHugeFrameComesInBatchesAndOnlyOnceItIsWhole) {
  std::string log;
  for (int line = 0; line < 50; ++line) {
    log += prompt_line(std::to_string(line) + std::string(100'000, 'x'));
  }
  const std::string frame = zstd_frame(log);
  testing::Scratch scratch;
  Follower read{"claude", scratch.write("log.jsonl.zst", frame.substr(0, frame.size() - 1))};
  EXPECT_EQ(read.read().events.size(), 0);
  scratch.append("log.jsonl.zst", frame.substr(frame.size() - 1));
  EXPECT_EQ(read.read().events.size(), 50);
  EXPECT_GT(read.batches, 4);
  EXPECT_EQ(read.repeats, 0);
  EXPECT_EQ(read.cursor.offset, frame.size());
}

TEST(Reading, ADamagedOrAbandonedFrameCostsOnlyItself) {
  const std::string sound = zstd_frame(prompt_line("lost " + random_hex(200)));
  std::string flipped = sound;
  flipped[sound.size() / 2] ^= 1;
  for (const std::string& bad : {flipped, sound.substr(0, 20), sound.substr(4)}) {
    const std::string log = zstd_frame(prompt_line("a")) + bad + zstd_frame(prompt_line("b"));
    const Follower read = read_in_pieces("claude", log, "log.jsonl.zstd", {log.size()});
    EXPECT_EQ(read.outline(), (Texts{"prompt: a", "prompt: b"}));
    EXPECT_EQ(read.problems, Texts{"2: a damaged zstd frame"});
  }
}

TEST(Reading, ACursorHoldsNoMessageTextAndSurvivesLosingItsPath) {
  testing::Scratch scratch;
  Follower log{"claude", scratch.write("log.jsonl", testing::read_fixture(fixtures[0]))};
  log.read();
  for (const auto& [name, value] : log.cursor.state) {
    EXPECT_TRUE(name == cwd_key ||
                value.find_first_not_of("0123456789abcdef-") == std::string::npos)
        << name;
  }
  log.cursor.state.erase(cwd_key);
  scratch.append("log.jsonl", prompt_line("later"));
  EXPECT_EQ(log.read().outline().back(), "prompt: later");
  EXPECT_EQ(log.repeats, 0);
}

}  // namespace
}  // namespace annals::hosts
