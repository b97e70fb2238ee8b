// What scripts/fuzz runs. ANNALS_FUZZ names the target.
#include <map>

#include "base/environment.hpp"
#include "graph/graph.hpp"
#include "impact/summary.hpp"
#include "impact/value.hpp"

namespace annals::testing {
namespace {

void fuzz_scanner(std::string_view input) {
  for (const char* path : {"a.ts", "a.jsx", "a.py", "a.vue", "a.css"})
    std::ignore = impact::scan(path, input);
  std::ignore = impact::read_data(input);
}

void fuzz_query(std::string_view input) {
  using namespace graph;
  static const Schema schema =
      read_schema(read_file(ANNALS_SOURCE_DIR "/tests/fixtures/graph/town.toml", 1 << 20));
  const BoundQuery query =
      bind_query(parse_query(input), input, schema, {{"a", typed_argument("1")}});
  if (query.writes) return;
  for (const Dialect dialect : {Dialect::sqlite, Dialect::postgres})
    std::ignore = select_for(query, {&schema, dialect, input.size() % 3 == 0});
}

using Target = void (*)(std::string_view);

Target chosen_target() {
  const std::map<std::string_view, Target> targets{{"scanner", fuzz_scanner},
                                                   {"query", fuzz_query}};
  return targets.at(Environment::of_process().get("ANNALS_FUZZ"));
}

}  // namespace
}  // namespace annals::testing

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) try {
  static const auto target = annals::testing::chosen_target();
  target({bytes, size});
  return 0;
} catch (const annals::Error&) {
  return 0;  // A refusal is an answer; any other exception is a fault.
}
