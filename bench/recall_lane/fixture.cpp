#include "recall_lane/fixture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "recall_lane/session_log.hpp"

namespace annals::bench {
namespace {

constexpr Time first_day = 1'767'225'600'000;  // 2026-01-01
constexpr std::int64_t planted_rare_words = 6;
constexpr std::int64_t planted_literals = 20;
constexpr std::size_t workspaces = 8;

class FixtureWriter {
 public:
  FixtureWriter(const std::string& home, std::string label, std::uint64_t seed)
      : fixture_{std::move(label), home, home + "/decoded-text"}, random_(seed), corpus_(random_) {
    make_private_folder(home);
    text_file_.open(fixture_.decoded_text, std::ios::binary);
  }

  [[nodiscard]] SessionLog start_session(const std::string& cwd, Time start) {
    close_log();
    SessionLog log(random_, corpus_, cwd, start,
                   [this](const WrittenEvent& event) { take(event); });
    std::string slug = cwd;
    std::ranges::replace(slug, '/', '-');
    make_private_folder(fixture_.logs() + "/" + slug);
    fixture_.last_session = log.id();
    fixture_.last_log = fmt::format("{}/{}/{}.jsonl", fixture_.logs(), slug, log.id());
    log_file_.open(fixture_.last_log, std::ios::binary);
    ++fixture_.sessions;
    return log;
  }

  [[nodiscard]] Fixture finish() {
    close_log();
    if (!text_file_.flush()) throw system_error("write", fixture_.decoded_text);
    return std::move(fixture_);
  }

  Fixture& fixture() { return fixture_; }
  Random& random() { return random_; }
  Corpus& corpus() { return corpus_; }

 private:
  void close_log() {
    if (!log_file_.is_open()) return;
    log_file_.close();
    if (!log_file_) throw system_error("write", fixture_.last_log);
  }

  void take(const WrittenEvent& event) {
    log_file_ << event.line;
    text_file_ << event.session << '\0' << event.text << '\0';
    fixture_.log_bytes += std::ssize(event.line);
    fixture_.text_bytes += std::ssize(event.text);
    fixture_.hash = hash_text(event.line, fixture_.hash);
    ++fixture_.events;
    if (contains(event.line, common_word)) ++fixture_.common[std::string(event.session)];
  }

  Fixture fixture_;
  Random random_;
  Corpus corpus_;
  std::ofstream log_file_;
  std::ofstream text_file_;
};

// Spreads `count` things evenly over a history: true while one more is due.
class Spread {
 public:
  Spread(std::int64_t count, std::int64_t bytes) : count_(count), bytes_(bytes) {}
  bool is_due(std::int64_t written) {
    if (done_ == count_ || written < bytes_ * (done_ + 1) / (count_ + 1)) return false;
    ++done_;
    return true;
  }

 private:
  std::int64_t count_;
  std::int64_t bytes_;
  std::int64_t done_ = 0;
};

std::string workspace_for(std::int64_t session, Random& random) {
  if (session % 20 == 1) return decoy_workspace;
  return fmt::format("/projects/p{}", random.rank_below(workspaces));
}

}  // namespace

Rows rows_of(const CountsBySession& counts) {
  Rows rows;
  for (const auto& [session, count] : counts) rows.push_back(fmt::format("{} {}", session, count));
  return rows;
}

std::string Fixture::description() const {
  return fmt::format("{} of logs, {}, {}, {} of text, hash {:08x}", counted(log_bytes, "byte"),
                     counted(sessions, "session"), counted(events, "event"),
                     counted(text_bytes, "byte"), hash >> 32);
}

Fixture make_history(const std::string& home, std::string label, std::int64_t bytes) {
  FixtureWriter writer(home, std::move(label), 1);
  Fixture& fixture = writer.fixture();
  Random& random = writer.random();
  QuestionPlanter questions(random, writer.corpus());
  Spread rare(planted_rare_words, bytes);
  Spread literals(planted_literals, bytes);
  Spread passages(QuestionPlanter::passages_in_all, bytes);

  while (fixture.log_bytes < bytes) {
    const std::string workspace = workspace_for(fixture.sessions, random);
    SessionLog log =
        writer.start_session(workspace, first_day + 300 * day_ms / bytes * fixture.log_bytes);
    const auto end =
        fixture.log_bytes + static_cast<std::int64_t>(random.size_between(15'000, 1'000'000));
    while (fixture.log_bytes < std::min(end, bytes)) {
      log.add_turn();
      if (!fixture.rare.contains(log.id()) &&
          (rare.is_due(fixture.log_bytes) || fixture.sessions <= 2)) {
        log.add_reply(fmt::format("{}The {} flag is off.", writer.corpus().prose(200), rare_word));
        fixture.rare[log.id()] = 1;
        if (workspace == main_workspace) fixture.rare_in_main_workspace[log.id()] = 1;
      }
      if (literals.is_due(fixture.log_bytes)) {
        log.add_shell_call("make check", fmt::format("await {};\nE{}-drain-late", planted_literal,
                                                     1000 + random.below(9000)));
        log.add_fix(planted_error, planted_file);
        fixture.pattern[log.id()] = ++fixture.literal[log.id()];
      }
      while (passages.is_due(fixture.log_bytes)) questions.plant_next(log);
    }
    fixture.tokens += log.tokens();
  }
  fixture.questions = questions.planted();
  return writer.finish();
}

Fixture make_one_session(const std::string& home, std::int64_t bytes, std::int64_t events) {
  constexpr std::int64_t max_events_a_turn = 40;
  FixtureWriter writer(home, "one session", 2);
  SessionLog log = writer.start_session(main_workspace, first_day);
  while (writer.fixture().log_bytes < bytes || log.events() + max_events_a_turn < events)
    log.add_turn();
  while (log.events() < events) log.add_prompt(writer.corpus().prose(50));
  Fixture fixture = writer.finish();
  fixture.tokens = log.tokens();
  return fixture;
}

std::int64_t append_prompt(const Fixture& fixture, const std::string& text) {
  const std::string line = fmt::format(
      R"({{"type":"user","cwd":"{}","sessionId":"{}","uuid":"{:036x}","timestamp":"2026-12-01T00:00:00.000Z",)"
      R"("message":{{"role":"user","content":{}}}}})"
      "\n",
      main_workspace, fixture.last_session, hash_text(text), json_quoted(text));
  if (!(std::ofstream(fixture.last_log, std::ios::app) << line << std::flush))
    throw system_error("write", fixture.last_log);
  return std::ssize(line);
}

}  // namespace annals::bench
