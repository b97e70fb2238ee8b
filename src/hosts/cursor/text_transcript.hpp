// Before JSON lines, Cursor wrote its transcripts as text:
//
//   user:
//   <user_query>...</user_query>
//   assistant:
//   [Thinking] ...
//   [Tool call] Read
//     path: /a
//   [Tool result] Read
#pragma once

#include <memory>

#include "hosts/common/jsonl.hpp"

namespace annals::hosts::cursor_cli {

// Gives `records` each message as the JSON line that Cursor would write today.
[[nodiscard]] std::unique_ptr<Reader> read_text_transcript(std::string text,
                                                           std::unique_ptr<RecordParser> records);

}  // namespace annals::hosts::cursor_cli
