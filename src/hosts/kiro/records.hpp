// Kiro's two formats.
#pragma once

#include <memory>
#include <string>

#include "hosts/common/jsonl.hpp"

namespace annals::hosts::kiro {

// For cli/ID.jsonl.
[[nodiscard]] std::unique_ptr<RecordParser> message_parser(const std::string& path);
// For PROJECT/ID/messages.jsonl, and for each log in sub-executions/ beside it.
[[nodiscard]] std::unique_ptr<RecordParser> payload_parser(const std::string& path);

}  // namespace annals::hosts::kiro
