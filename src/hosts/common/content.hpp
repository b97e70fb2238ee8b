// The parts of a record that hosts write much alike: message content, results and todo lists.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "events/event.hpp"

namespace annals::hosts {

// On a line of its own. An empty `line` adds nothing.
void append_line(std::string& text, std::string_view line);

// Of a string, or of a list of strings and blocks. Images and the like give nothing.
[[nodiscard]] std::string text_of(json::Value content);

// What is between the first `open` and the next `close`. Empty without both.
[[nodiscard]] std::string_view between(std::string_view text, std::string_view open,
                                       std::string_view close);

// The integer that follows `prefix`, if `text` starts with it.
[[nodiscard]] std::optional<std::int64_t> number_after(std::string_view prefix,
                                                       std::string_view text);

// Any code but zero is a failure, whatever else the log says.
void set_exit_code(Event& result, std::optional<std::int64_t> code);

// DeepSeek Harness ends the output of a command that failed with a line that says how.
void read_exit_marker(Event& result);
// The notice of a shell command that the person ran.
[[nodiscard]] Event own_command(std::string_view command, std::string_view output,
                                std::optional<std::int64_t> exit_code);

[[nodiscard]] std::string todo_line(std::string_view status, std::string_view id,
                                    std::string_view text);
// Each item has a "status", and its text in `text_member`.
[[nodiscard]] std::string todo_list(json::Value items, std::string_view text_member);

// Whether a person refused the call, which then did not run.
[[nodiscard]] bool was_declined(const Event& result);

}  // namespace annals::hosts
