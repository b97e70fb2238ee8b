#include "harness/contest.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace annals::bench {
namespace {

std::string digest_of(const Rows& rows) {
  Hash hash = hash_number(rows.size());
  for (const std::string& row : rows) hash = hash_text(row, hash);
  return fmt::format("{:016x}", hash);
}

void require_equal(const Rows& answer, const Rows& expected) {
  const auto [found, wanted] = std::ranges::mismatch(answer, expected);
  if (found == answer.end() && wanted == expected.end()) return;
  const auto shown = [](auto row, const Rows& rows) {
    return row == rows.end() ? "nothing" : fmt::format("\"{}\"", one_line(*row, 120));
  };
  throw Error(ErrorCode::bad_input,
              fmt::format("row {} is {}, but should be {}", found - answer.begin() + 1,
                          shown(found, answer), shown(wanted, expected)));
}

}  // namespace

void hold(const Contest& contest, Report& report) {
  const std::size_t count = contest.engines.size();
  std::vector<Series> series;
  series.reserve(count);
  for (const Engine& engine : contest.engines)
    series.push_back({contest.request, engine.name, engine.is_whole_process});

  std::optional<Rows> agreed = contest.expected;
  const std::size_t warm_ups = contest.warms_up ? 1 : 0;
  for (std::size_t round = 0; round < warm_ups + static_cast<std::size_t>(contest.samples);
       ++round) {
    for (std::size_t turn = 0; turn < count; ++turn) {
      const std::size_t index = (round + turn) % count;
      const Engine& engine = contest.engines[index];
      try {
        const Trial trial = engine.run();
        if (!engine.expected && !agreed) agreed = trial.answer;
        require_equal(trial.answer, engine.expected.value_or(agreed.value_or(Rows())));
        series[index].digest = digest_of(trial.answer);
        if (round >= warm_ups) series[index].samples.push_back(trial.sample);
      } catch (const std::exception& error) {
        report.failures.push_back(
            fmt::format("{}: {}: {}", contest.request, engine.name, error.what()));
        return;
      }
    }
  }
  report.series.insert(report.series.end(), series.begin(), series.end());
}

}  // namespace annals::bench
