#include "hosts/cursor/text_transcript.hpp"

#include <nlohmann/json.hpp>

namespace annals::hosts::cursor_cli {
namespace {

// Gathers lines into messages, and an assistant's into blocks.
class Messages {
 public:
  void read(std::string_view line) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (!is_in_query_ && is_one_of(line, {"user:", "assistant:", "A:"})) {
      list_.push_back({{"role", line == "user:" ? "user" : "assistant"}});
      begin_block({{"type", "text"}}, "text");
    } else if (list_.empty()) {
      return;
    } else if (list_.back()["role"] == "user") {
      if (contains(line, "<user_query>")) is_in_query_ = true;
      if (contains(line, "</user_query>")) is_in_query_ = false;
      append(line);
    } else {
      read_answer(line);
    }
  }

  [[nodiscard]] const std::vector<nlohmann::ordered_json>& list() const { return list_; }

 private:
  void read_answer(std::string_view line) {
    constexpr std::string_view thinking = "[Thinking]";
    constexpr std::string_view call = "[Tool call]";
    if (line.starts_with(thinking)) {
      begin_block({{"type", "thinking"}}, "thinking");
      append(trim(line.substr(thinking.size())));
    } else if (line.starts_with(call)) {
      begin_block({{"type", "tool_use"}, {"name", trim(line.substr(call.size()))}}, "");
    } else if (line.starts_with("[Tool result]")) {
      begin_block({{"type", "text"}}, "text");  // The result itself is not written.
    } else if (block()["type"] != "tool_use") {
      append(line);
    } else if (const std::string_view name = argument_in(line); !name.empty()) {
      field_ = name;
      append(line.substr(std::min(name.size() + 4, line.size())));
    } else if (!field_.empty()) {
      append(line);
    }
  }

  // "  name: value"
  static std::string_view argument_in(std::string_view line) {
    if (!line.starts_with("  ") || !contains(line, ":")) return {};
    const std::string_view name = line.substr(2, line.find(':') - 2);
    return std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '_'; }) ? name : "";
  }

  nlohmann::ordered_json& block() { return list_.back()["message"]["content"].back(); }

  void begin_block(nlohmann::ordered_json start, std::string_view field) {
    list_.back()["message"]["content"].push_back(std::move(start));
    field_ = field;
    blank_lines_ = 0;
  }

  // Blank lines count only once something follows them.
  void append(std::string_view line) {
    if (line.empty()) {
      ++blank_lines_;
      return;
    }
    auto& value = (block()["type"] == "tool_use" ? block()["input"] : block())[field_];
    if (value.is_null()) value = "";
    auto& text = value.get_ref<std::string&>();
    if (!text.empty()) text.append(blank_lines_ + 1, '\n');
    text += line;
    blank_lines_ = 0;
  }

  std::vector<nlohmann::ordered_json> list_;
  std::string field_;  // Of the last block, or of its arguments: where lines go.
  std::size_t blank_lines_ = 0;
  bool is_in_query_ = false;
};

class TextReader final : public Reader {
 public:
  TextReader(std::string text, std::unique_ptr<RecordParser> records)
      : text_(std::move(text)), records_(std::move(records)) {}

  Batch next() override {
    const std::string text = valid_utf8(text_);
    Messages messages;
    for (const std::string_view line : split(without_bom(text), '\n')) messages.read(line);
    json::Parser parser;
    for (std::int64_t number = 0; const auto& message : messages.list()) {
      records_->transcript().start_line(++number);
      records_->read(parser.parse(message.dump()).root);
    }
    Batch batch = records_->transcript().take_batch();
    batch.restarted = batch.is_last = true;
    batch.bytes_read = std::ssize(text);
    return batch;
  }

 private:
  std::string text_;
  std::unique_ptr<RecordParser> records_;
};

}  // namespace

std::unique_ptr<Reader> read_text_transcript(std::string text,
                                             std::unique_ptr<RecordParser> records) {
  return std::make_unique<TextReader>(std::move(text), std::move(records));
}

}  // namespace annals::hosts::cursor_cli
