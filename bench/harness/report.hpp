// What a run of a lane measured: every sample, and where and on what it was taken.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace annals::bench {

struct Sample {
  double wall_ms = 0;
  double cpu_ms = 0;
  double peak_memory_bytes = 0;  // Zero if it is not known.
  double steps = 0;              // Of SQLite's virtual machine; likewise.
};

// One engine's samples of one request.
struct Series {
  std::string request;
  std::string engine;
  bool is_whole_process = true;
  std::string digest;  // Of the answer's rows, in order.
  std::vector<Sample> samples;

  [[nodiscard]] double median_ms() const;
  [[nodiscard]] double p95_ms() const;  // By nearest rank.
  [[nodiscard]] double median_cpu_ms() const;
  [[nodiscard]] double peak_memory_bytes() const;
  // The standard deviation over the mean.
  [[nodiscard]] double variation() const;
};

inline constexpr double noisy_variation = 0.25;

// A ratio, size or score. Missing its target is reported, and fails nothing.
struct Figure {
  std::string name;
  double value = 0;
  std::optional<double> at_most;
};

using Properties = std::map<std::string, std::string>;

struct Report {
  std::string lane;
  std::string scale;
  std::string started;
  std::int64_t samples = 0;
  Properties build;
  Properties machine;
  Properties versions;  // Of the peers; "unavailable" for one that is missing.
  Properties fixtures;
  std::vector<std::string> conditions;
  std::vector<Series> series;
  std::vector<Figure> figures;
  std::vector<std::string> failures;  // Any fails the run.

  // Null if it did not run, or failed.
  [[nodiscard]] const Series* find(std::string_view request, std::string_view engine) const;
};

}  // namespace annals::bench
