// Reading for every host whose log is one JSON record a line. A host supplies only a RecordParser.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "hosts/common/cursor_state.hpp"
#include "hosts/common/reader.hpp"
#include "hosts/common/transcript.hpp"

namespace annals::hosts {

// What one host's records mean. It must add the same events wherever a reading ends, so all
// that it carries from one record to the next goes through remember().
class RecordParser {
 public:
  RecordParser(std::string_view host, std::string_view fallback_id)
      : transcript_(host, fallback_id) {}
  RecordParser(const RecordParser&) = delete;
  RecordParser& operator=(const RecordParser&) = delete;
  virtual ~RecordParser() = default;

  // `record` is an object, valid during the call.
  virtual void read(json::Value record) = 0;
  virtual void remember(const CursorState& state) = 0;
  [[nodiscard]] Transcript& transcript() { return transcript_; }

 private:
  Transcript transcript_;
};

[[nodiscard]] std::unique_ptr<Reader> read_jsonl(File file, const Cursor& cursor,
                                                 std::unique_ptr<RecordParser> records);

// Whether `is_typical` holds for one of the file's first records.
[[nodiscard]] bool has_typical_record(const std::string& path, bool (*is_typical)(json::Value));

// "a" for "folder/a.jsonl.zst".
[[nodiscard]] std::string_view log_stem(std::string_view path);

}  // namespace annals::hosts
