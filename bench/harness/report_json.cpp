#include "harness/report_json.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/os/files.hpp"

namespace annals::bench {

// NOLINTBEGIN(readability-identifier-naming): the names are the library's.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sample, wall_ms, cpu_ms, peak_memory_bytes, steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Series, request, engine, is_whole_process, digest, samples)

void to_json(nlohmann::json& json, const Figure& figure) {
  json = {{"name", figure.name}, {"value", figure.value}};
  if (figure.at_most) json["at_most"] = *figure.at_most;
}

void from_json(const nlohmann::json& json, Figure& figure) {
  figure = {json.at("name"), json.at("value")};
  if (json.contains("at_most")) figure.at_most = json.at("at_most").get<double>();
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, lane, scale, started, samples, build, machine, versions,
                                   fixtures, conditions, series, figures, failures)
// NOLINTEND(readability-identifier-naming)

std::string to_json(const Report& report) {
  return nlohmann::json(report).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Report load_report(const std::string& path) {
  const auto not_a_report = [&path](std::string_view cause) {
    return Error(ErrorCode::bad_input,
                 fmt::format("{} is not a report of annals-bench: {}", path, cause));
  };
  try {
    Report report = nlohmann::json::parse(read_file(path, std::int64_t{64} << 20));
    for (const Series& series : report.series) {
      if (series.samples.empty()) throw not_a_report(series.request + " has no samples");
    }
    return report;
  } catch (const nlohmann::json::exception& error) {
    throw not_a_report(error.what());
  }
}

}  // namespace annals::bench
