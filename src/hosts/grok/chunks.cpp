#include "hosts/grok/chunks.hpp"

#include "base/text.hpp"
#include "hosts/common/lines.hpp"

namespace annals::hosts::grok {
namespace {

// A model's chunks may part a word. A prompt's are whole pieces, such as what was attached to it.
void join_chunk(EventKind kind, std::string_view chunk, std::string& text) {
  const bool needs_gap = kind == EventKind::prompt && !text.empty() && !chunk.empty() &&
                         !is_space(text.back()) && !is_space(chunk.front());
  text.append(needs_gap ? "\n" : "").append(chunk);
}

}  // namespace

void Chunks::add(Hash identity, Time time, EventKind kind, std::string_view text) {
  if (first_line_ != 0 && kind_ == static_cast<std::int64_t>(kind)) {
    if (std::string* open = transcript_->text_of_last(identity_, kind)) {
      join_chunk(kind, text, *open);
    } else {
      std::string whole = text_so_far(kind);
      join_chunk(kind, text, whole);
      transcript_->set_time(time_);
      transcript_->add_revisable(identity_, {.kind = kind, .text = std::move(whole)});
    }
    return;
  }
  if (trim(text).empty()) return;
  first_line_ = transcript_->line();
  kind_ = static_cast<std::int64_t>(kind);
  identity_ = identity;
  time_ = time;
  transcript_->add_revisable(identity, {.kind = kind, .text = std::string(text)});
}

// For a message that an earlier reading began, as a cursor holds no text.
std::string Chunks::text_so_far(EventKind kind) const {
  const File file = File::open_to_read(log_);
  Lines lines(file, {});
  json::Parser parser;
  std::vector<Problem> ignored;
  std::string text;
  for (auto line = lines.next(ignored); line && line->number < transcript_->line();
       line = lines.next(ignored)) {
    if (line->number < first_line_) continue;
    const json::Value record = parser.parse_padded(without_bom(line->text)).root;
    join_chunk(kind, record["params"]["update"]["content"]["text"].text(), text);
  }
  return text;
}

void Chunks::remember(const CursorState& state) {
  state.keep("chunk_line", first_line_);
  state.keep("chunk_time", time_);
  state.keep("chunk_kind", kind_);
  state.keep("chunk_identity", identity_);
}

}  // namespace annals::hosts::grok
