// Requests to a model server and its replies: Ollama, llama.cpp, OpenAI-style and Anthropic.
#pragma once

#include "base/json.hpp"
#include "events/event.hpp"

namespace annals::hosts {

// Each part of a prompt's text starts with a line such as "[[user]]".
inline constexpr std::string_view tools_heading = "[[tools]]";
[[nodiscard]] bool is_prompt_heading(std::string_view line);

// A recorded prompt is stored as what it adds to one of this many before it.
inline constexpr std::int64_t requests_kept_as_bases = 8;

struct ModelRequest {
  std::string model;
  // Tools, instructions and messages, in the order in which a model is given them.
  std::string prompt;
  std::string first_message;
  std::vector<Event> new_results;  // Of tools, at its end.
  std::vector<std::pair<std::string, std::string>> settings;
};

// Nothing if it does not ask for a completion.
[[nodiscard]] std::optional<ModelRequest> read_request(std::string_view body);
// The same result is always cut alike. A request with nothing to cut keeps its very bytes.
[[nodiscard]] std::string with_clipped_results(std::string body, std::size_t max_bytes);

// Whole or streamed. The model call comes first; none has a key or a time.
[[nodiscard]] std::vector<Event> read_reply(std::string_view body);
void read_ollama_counts(json::Value record, Event& call);

}  // namespace annals::hosts
