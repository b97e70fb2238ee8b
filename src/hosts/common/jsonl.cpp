#include "hosts/common/jsonl.hpp"

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "hosts/common/lines.hpp"

namespace annals::hosts {
namespace {

constexpr std::size_t batch_problems = 1000;
constexpr std::int64_t lines_to_recognise = 200;

// A crash can leave NULs where the file grew but was never written.
std::string_view record_text(std::string_view line) {
  const auto is_filler = [](char byte) { return byte == '\0' || is_space(byte); };
  while (!line.empty() && is_filler(line.front())) line.remove_prefix(1);
  while (!line.empty() && is_filler(line.back())) line.remove_suffix(1);
  return without_bom(line);
}

class JsonlReader final : public Reader {
 public:
  JsonlReader(File file, const Cursor& cursor, std::unique_ptr<RecordParser> records)
      : file_(std::move(file)),
        lines_(file_, cursor),
        records_(std::move(records)),
        transcript_(records_->transcript()),
        at_top_(lines_.began_at_top()) {
    if (!at_top_) remember(CursorState::loading(cursor));
  }

  Batch next() override {
    const bool is_last = read_lines();
    parser_.shrink();
    Batch batch = transcript_.take_batch();
    batch.is_last = is_last;
    batch.restarted = std::exchange(at_top_, false);
    batch.cursor = lines_.cursor();
    remember(CursorState::saving(batch.cursor));
    return batch;
  }

 private:
  // Returns whether the log ended before the batch was full.
  bool read_lines() {
    std::size_t bytes = 0;
    while (std::max(bytes, transcript_.text_bytes()) < batch_bytes &&
           transcript_.problems().size() < batch_problems) {
      const std::optional<Line> line = lines_.next(transcript_.problems());
      if (!line) return true;
      bytes += line->text.size() + 1;
      read_line(*line);
    }
    return false;
  }

  void read_line(const Line& line) {
    const std::string_view text = record_text(line.text);
    if (text.empty() || (!line.is_finished && !text.ends_with('}'))) return;
    transcript_.start_line(line.number);
    const json::Parsed parsed = parser_.parse_padded(text);
    if (!parsed.root.is_object()) {
      if (!line.is_finished) return;
      if (parsed.root.exists()) {
        transcript_.report("not a JSON object", /*skipped=*/true);
      } else {
        read_joined_records(text);
      }
      return;
    }
    if (!line.is_finished) lines_.accept_unfinished();
    if (parsed.had_invalid_utf8) transcript_.report("invalid UTF-8", /*skipped=*/false);
    records_->read(parsed.root);
  }

  // Two writers, or a restart, can leave records on one line with no newline between them.
  void read_joined_records(std::string_view text) {
    constexpr std::string_view joint = "}{\"";
    bool is_all_read = true;
    while (!text.empty()) {
      const std::size_t found = text.find(joint);
      const std::size_t end = found == std::string_view::npos ? text.size() : found + 1;
      const json::Value record = parser_.parse_padded(text.substr(0, end)).root;
      if (record.is_object()) records_->read(record);
      is_all_read = is_all_read && record.is_object();
      text.remove_prefix(end);
    }
    if (!is_all_read) transcript_.report("not valid JSON", /*skipped=*/true);
  }

  void remember(const CursorState& state) {
    transcript_.remember(state);
    records_->remember(state);
  }

  File file_;
  Lines lines_;
  json::Parser parser_;
  std::unique_ptr<RecordParser> records_;
  Transcript& transcript_;
  bool at_top_;
};

}  // namespace

std::unique_ptr<Reader> read_jsonl(File file, const Cursor& cursor,
                                   std::unique_ptr<RecordParser> records) {
  return std::make_unique<JsonlReader>(std::move(file), cursor, std::move(records));
}

bool has_typical_record(const std::string& path, bool (*is_typical)(json::Value)) {
  const File file = File::open_to_read(path);
  Lines lines(file, {});
  json::Parser parser;
  std::vector<Problem> ignored;
  for (auto line = lines.next(ignored); line && line->number <= lines_to_recognise;
       line = lines.next(ignored)) {
    if (is_typical(parser.parse_padded(record_text(line->text)).root)) return true;
  }
  return false;
}

std::string_view log_stem(std::string_view path) {
  const std::string_view name = file_name(path);
  const std::size_t extension = name.rfind(".jsonl");
  return extension == 0 ? name : name.substr(0, extension);
}

}  // namespace annals::hosts
