#include "harness/report.hpp"

#include <algorithm>
#include <cmath>

namespace annals::bench {
namespace {

std::vector<double> sorted(const std::vector<Sample>& samples, double Sample::* field) {
  std::vector<double> values;
  values.reserve(samples.size());
  for (const Sample& sample : samples) values.push_back(sample.*field);
  std::ranges::sort(values);
  return values;
}

double median(const std::vector<double>& values) {
  return (values.at(values.size() / 2) + values.at((values.size() - 1) / 2)) / 2;
}

}  // namespace

double Series::median_ms() const { return median(sorted(samples, &Sample::wall_ms)); }

double Series::median_cpu_ms() const { return median(sorted(samples, &Sample::cpu_ms)); }

double Series::p95_ms() const {
  return sorted(samples, &Sample::wall_ms).at((samples.size() * 95 + 99) / 100 - 1);
}

double Series::peak_memory_bytes() const {
  return sorted(samples, &Sample::peak_memory_bytes).back();
}

double Series::variation() const {
  const auto count = static_cast<double>(samples.size());
  double mean = 0;
  for (const Sample& sample : samples) mean += sample.wall_ms / count;
  double squares = 0;
  for (const Sample& sample : samples) squares += std::pow(sample.wall_ms - mean, 2);
  return count > 1 && mean > 0 ? std::sqrt(squares / (count - 1)) / mean : 0;
}

const Series* Report::find(std::string_view request, std::string_view engine) const {
  const auto found = std::ranges::find_if(
      series, [&](const Series& one) { return one.request == request && one.engine == engine; });
  return found != series.end() ? &*found : nullptr;
}

}  // namespace annals::bench
