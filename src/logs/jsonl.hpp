// Reading for every host whose log is one JSON record a line. A host supplies only a Dialect.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "base/files.hpp"
#include "base/json.hpp"
#include "logs/memory.hpp"
#include "logs/reader.hpp"
#include "logs/transcript.hpp"

namespace annals::logs {

// What one host's records mean. It must add the same events wherever a reading ends, so all
// that it carries from one record to the next goes through remember().
class Dialect {
 public:
  Dialect(std::string_view host, std::string_view fallback_id) : transcript_(host, fallback_id) {}
  Dialect(const Dialect&) = delete;
  Dialect& operator=(const Dialect&) = delete;
  virtual ~Dialect() = default;

  // `record` is an object, valid during the call.
  virtual void read(json::Value record) = 0;
  virtual void remember(const Memory& memory) = 0;
  [[nodiscard]] Transcript& transcript() { return transcript_; }

 private:
  Transcript transcript_;
};

[[nodiscard]] std::unique_ptr<Reader> read_jsonl(File file, const Cursor& cursor,
                                                 std::unique_ptr<Dialect> dialect);

// Whether `is_typical` holds for one of the file's first records.
[[nodiscard]] bool has_typical_record(const std::string& path, bool (*is_typical)(json::Value));

// "a" for "folder/a.jsonl.zst".
[[nodiscard]] std::string_view log_stem(std::string_view path);

[[nodiscard]] inline bool is_one_of(std::string_view name,
                                    std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

[[nodiscard]] inline bool starts_with_one_of(std::string_view text,
                                             std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

}  // namespace annals::logs
