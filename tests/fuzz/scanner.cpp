#include "impact/summary.hpp"
#include "impact/value.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  for (const char* path : {"a.ts", "a.jsx", "a.py", "a.vue", "a.css"})
    std::ignore = annals::impact::scan(path, {bytes, size});
  std::ignore = annals::impact::read_data({bytes, size});
  return 0;
}
