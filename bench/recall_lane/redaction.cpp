// Redaction on its worst inputs, at one size and at ten times that. It is timed in this process,
// because a program's start would flatter the ratio.
#include <fmt/core.h>

#include "base/text.hpp"
#include "recall_lane/lane.hpp"
#include "redact/redactor.hpp"

namespace annals::bench {
namespace {

// Every secret in an input holds this, and nothing else does.
constexpr std::string_view tell = "Zq7Xw";

struct WorstInput {
  std::string name;
  std::string start;
  std::function<std::string(Random&)> piece;  // Repeated.
  std::string end;
};

std::vector<WorstInput> worst_inputs(Corpus& corpus) {
  const auto secret = [](Random& random) {
    return std::string(tell) + random.characters(base62_digits, 59);
  };
  const std::string begin_key = std::string("-----BEGIN RSA PRIVATE") + " KEY-----\n";
  return {
      {"random tokens back to back", "", [=](Random& random) { return secret(random) + " "; }, ""},
      {"a huge field", "", [&corpus](Random& /*random*/) { return corpus.code(1000); },
       fmt::format("password={}12345", tell)},
      {"a very long URL password",
       "postgres://app:", [](Random& /*random*/) { return std::string(tell) + "!:"; }, "x@db/shop"},
      {"keys that never end", "", [=](Random& random) { return begin_key + secret(random) + "\n"; },
       ""},
      {"URLs that never end", "", [](Random& /*random*/) { return "a://b:"; },
       fmt::format(" token={}12345", tell)},
  };
}

Engine redaction_of(const WorstInput& input, std::size_t bytes, Random& random) {
  std::string text = input.start;
  while (text.size() < bytes) text += input.piece(random);
  text += input.end;
  const auto redact = [text = std::move(text)] {
    std::string copy = text;
    const Sample sample = time_call([&copy] { redact::Redactor().apply(copy); });
    return Trial{sample,
                 {contains(copy, tell) ? "a secret is left" : "clean",
                  contains(copy, "[redacted:") ? "marked" : "unmarked"}};
  };
  return {
      .name = fmt::format("annals, {} kB", with_commas(static_cast<std::int64_t>(bytes / 1000))),
      .run = redact,
      .is_whole_process = false};
}

}  // namespace

void measure_redaction(Run& run) {
  const std::size_t bytes = run.options().is_full_scale ? 4'000'000 : 40'000;
  Random random(3);
  Corpus corpus(random);
  for (const WorstInput& input : worst_inputs(corpus)) {
    const Contest contest{
        "Redacting " + input.name,
        Rows{"clean", "marked"},
        {redaction_of(input, bytes, random), redaction_of(input, 10 * bytes, random)}};
    run.hold_quick(contest);
    run.add_ratio(contest.request + ", at ten times the input",
                  {contest.request, contest.engines[1].name},
                  {contest.request, contest.engines[0].name}, 12);
  }
}

}  // namespace annals::bench
