// A peer in its own language, which answers a line of JSON with another, and times its own calls.
//
//   {"load": [FILE, ...]}                       ->  {"ms": 1.5}
//   {"query": TEXT, "parameters": [{...}, ...]} ->  {"ms": 1.5, "answers": [ROWS, ...]}
//   either, if it fails                         ->  {"error": TEXT}
//
// A query may have a "limit_ms". LadybugDB's driver then fails, or exits, once that has passed.
#pragma once

#include <cstdio>
#include <optional>

#include "base/json.hpp"
#include "base/os/process.hpp"

namespace annals::bench {

class Driver {
 public:
  // It keeps its data in `folder`, which is also its home.
  Driver(const std::string& program, const std::string& folder);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver();

  // Valid until the next. Throws if it fails or dies.
  json::Value ask(const std::string& request);

 private:
  std::string error_path_;
  using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  Stream requests_{nullptr, std::fclose};
  Stream answers_{nullptr, std::fclose};
  std::optional<Process> process_;
  json::Parser parser_;
};

}  // namespace annals::bench
