#include <gmock/gmock.h>

#include "base/error.hpp"
#include "harness/markdown.hpp"
#include "harness/report_json.hpp"
#include "remote/remote.hpp"
#include "support/scratch.hpp"

namespace annals::testing {
namespace {

std::string fault_of_collection(const std::string& report, const std::string& summary,
                                int status = 0, const char* engine = "annals") {
  Scratch folder;
  folder.write("report.json", report);
  folder.write("summary.md", summary);
  folder.write("log.txt", "building\nno space left\n");
  try {
    bench::check_collection({.lane = "snb", .engines = {engine}, .folder = folder.root()}, status);
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

TEST(Remote, ACollectionCountsOnlyIfItIsWhole) {
  using ::testing::HasSubstr;
  bench::Report report{.lane = "snb",
                       .series = {{.request = "q", .engine = "annals", .samples = {{1}}}}};
  const std::string json = to_json(report);
  const std::string summary = summary_of(report);
  EXPECT_EQ(fault_of_collection(json, summary), "");
  EXPECT_THAT(fault_of_collection(json, summary, 1), HasSubstr("status 1: no space left"));
  EXPECT_THAT(fault_of_collection(json.substr(0, 50), summary), HasSubstr("is not a report"));
  EXPECT_THAT(fault_of_collection(json, summary.substr(0, 50)), HasSubstr("summary"));
  EXPECT_THAT(fault_of_collection(json, summary, 0, "neo4j"),
              HasSubstr("\"neo4j\" is not in the report"));
  report.failures.emplace_back("wrong");
  EXPECT_THAT(fault_of_collection(to_json(report), summary_of(report)), HasSubstr("that passed"));
}

}  // namespace
}  // namespace annals::testing
