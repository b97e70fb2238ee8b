// annals-model MODELS_FOLDER THREADS
//
// Runs the models for `annals`, which so starts without oneDNN. It reads one JSON request a line
// from stdin, and writes one answer a line to stdout:
//
//   {"embed": ["text", ...]}                        {"vectors": [[0.03, ...], ...]}
//   {"rerank": ["passage", ...], "query": "text"}   {"scores": [8.6, ...]}
//   {"tokenize": ["text", ...]}                     {"tokens": [[101, 3793, 102], ...]}
//
// `max_tokens`, from 8 to the default of 512, cuts each text or pair. With a `query`, `tokenize`
// gives pairs as `rerank` reads them. Any answer may instead be
//
//   {"error": {"code": "damaged", "message": "..."}}
#include <algorithm>
#include <cstdio>

#include "base/text.hpp"
#include "inference/serve.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): only if there is no memory left to report an error.
int main(int count, char** values) {
  const auto threads = count == 3 ? annals::parse_integer(values[2]) : std::nullopt;
  if (!threads) {
    std::fputs("usage: annals-model MODELS_FOLDER THREADS\n", stderr);
    return 2;
  }
  // Each thread takes about 20 MB.
  constexpr std::int64_t max_threads = 12;
  annals::inference::serve(values[1], std::clamp<std::int64_t>(*threads, 1, max_threads));
  return 0;
}
