#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "hosts/claude/usage.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/jsonl.hpp"
#include "hosts/common/patches.hpp"
#include "hosts/common/transcript.hpp"
#include "hosts/hosts.hpp"
#include "hosts/model_api/exchange.hpp"

namespace annals::hosts {
namespace {

std::optional<std::int64_t> nanoseconds_in(json::Value milliseconds) {
  const double ms = milliseconds.number().value_or(-1);
  return ms >= 0 && ms < 1e9 ? std::optional(std::llround(ms * 1e6)) : std::nullopt;
}

// Anthropic's totals leave out what a compaction on the server used.
Tokens compaction_tokens_in(json::Value usage) {
  Tokens tokens;
  for (const json::Value iteration : usage["iterations"].items()) {
    if (iteration["type"].text() == "compaction") tokens += claude::tokens_in(iteration);
  }
  return tokens;
}

// One operation of the API's own apply_patch tool, in the language of that tool.
std::string patch_of(json::Value operation) {
  std::string patch = "*** Begin Patch";
  append_line(patch, patch_heading(operation["type"].text(), operation["path"].text()));
  append_line(patch, operation["diff"].text());
  append_line(patch, "*** End Patch");
  return patch;
}

// Puts a reply together from its one object, or from those of its stream.
class Reply {
 public:
  void read(json::Value record) {
    const json::Value whole = record["response"].is_object() ? record["response"] : record;
    if (const json::Value model = whole["model"].or_else(record["message"]["model"]);
        model.is_text())
      call_.model = model.text();
    if (const json::Value error = whole["error"]; error.exists())
      error_ = error["message"].or_else(error).text();
    const std::string_view type = record["type"].text();
    if (type == "error" && !error_) error_ = record["message"].text();
    const json::Value choice = record["choices"].first_item();
    read_ending(whole, choice);
    read_message(
        choice["delta"].or_else(choice["message"]).or_else(record["message"]).or_else(record));
    text_.append(choice["text"].text()).append(record["response"].text());
    if (type == "response.output_item.done") read_item(record["item"]);
    // Some servers list the items again at the end, and some do not.
    if (whole["output"].first_item().exists()) forget_items();
    for (const json::Value item : whole["output"].items()) read_item(item);
    read_block(record["content_block"], record["index"].integer().value_or(0));
    if (const json::Value delta = record["delta"]; delta.is_object()) {
      text_ += delta["text"].text();
      thought_ += delta["thinking"].text();
      if (delta["type"].text() == "compaction_delta") summary_ += delta["content"].text();
      if (delta["partial_json"].is_text())
        calls_[record["index"].integer().value_or(0)].arguments += delta["partial_json"].text();
    }
    if (record["eval_count"].or_else(record["prompt_eval_count"]).exists())
      read_ollama_counts(record, counts_ = {});
    read_usage(whole["usage"].or_else(record["message"]["usage"]));
    if (record["timings"].is_object()) read_timings(record);
  }

  void end() { has_ended_ = true; }

  std::vector<Event> finish() {
    call_.tokens = counts_.tokens;
    call_.tokens += compaction_tokens_;
    call_.marks = counts_.marks;
    if (has_ended_) call_.marks.edit().is_whole = true;
    if (is_cut_ || (awaits_end_ && !has_ended_ && !error_)) call_.marks.edit().failure = "cut_off";
    call_.failed = error_.has_value();
    std::vector<Event> events{call_};
    if (!summary_.empty()) events.push_back({.kind = EventKind::compaction, .text = summary_});
    if (!trim(thought_).empty()) events.push_back({.kind = EventKind::reasoning, .text = thought_});
    if (!trim(text_).empty()) events.push_back({.kind = EventKind::reply, .text = text_});
    json::Parser parser;
    for (const auto& [place, call] : calls_) {
      // A custom tool takes plain text.
      json::Value arguments = parser.parse(call.arguments).root;
      if (!arguments.exists() && !call.arguments.empty())
        arguments = parser.parse(nlohmann::json(call.arguments).dump()).root;
      events.push_back(tool_call(kind_of_tool("", call.name), call.name, call.id, arguments));
    }
    if (error_)
      events.push_back({.text = "The server reported an error: " + *error_, .failed = true});
    return events;
  }

 private:
  struct Call {
    std::string id;
    std::string name;
    std::string arguments;
  };

  [[nodiscard]] std::int64_t next_place() const {
    return calls_.empty() ? 0 : calls_.rbegin()->first + 1;
  }

  void read_ending(json::Value record, json::Value choice) {
    const std::string_view reason = choice["finish_reason"]
                                        .or_else(record["done_reason"])
                                        .or_else(record["stop_reason"])
                                        .or_else(record["delta"]["stop_reason"])
                                        .or_else(record["stop_type"])
                                        .or_else(record["status"])
                                        .text();
    is_cut_ = is_cut_ || is_one_of(reason, {"length", "max_tokens", "limit", "incomplete",
                                            "model_context_window_exceeded"});
    has_ended_ = has_ended_ || record["done"].or_else(record["stop"]).is_true() ||
                 !is_one_of(reason, {"", "none", "in_progress", "queued"});
    // These begin or continue a stream, which must then say that it has ended.
    awaits_end_ = awaits_end_ || record["done"].or_else(record["stop"]).is_false() ||
                  choice["delta"].exists() || record["type"].text() == "message_start" ||
                  reason == "in_progress";
    has_ended_ = has_ended_ || record["type"].text() == "message_stop";
  }

  void add_to_call(std::int64_t place, json::Value id, json::Value name, json::Value arguments) {
    Call& call = calls_[place];
    if (call.id.empty()) call.id = id.text();
    call.name += name.text();
    // A streamed call starts with an empty object.
    if (arguments.exists() && arguments.to_json() != "{}")
      call.arguments += arguments.is_text() ? std::string(arguments.text()) : arguments.to_json();
  }

  void forget_items() {
    text_.clear();
    thought_.clear();
    calls_.clear();
  }

  // Of OpenAI's Responses API, whose own tools have a type and no name.
  void read_item(json::Value item) {
    const std::string_view type = item["type"].text();
    if (type == "reasoning") {
      append_line(thought_, text_of(item["summary"]));
      append_line(thought_, text_of(item["content"]));
    } else if (type.ends_with("_call") && !item["name"].exists()) {
      const json::Value operation = item["operation"];
      calls_[next_place()] = {
          .id = std::string(item["call_id"].or_else(item["id"]).text()),
          .name = std::string(type.substr(0, type.rfind('_'))),
          .arguments = operation.exists() ? patch_of(operation)
                                          : item["action"].or_else(item["arguments"]).to_json()};
    } else {
      read_block(item, next_place());
    }
  }

  void read_block(json::Value block, std::int64_t place) {
    if (block["type"].text() == "compaction") {
      summary_ += block["content"].text();
      return;
    }
    text_.append(block["text"].text()).append(text_of(block["content"]));
    thought_ += block["thinking"].text();
    if (block["name"].is_text())
      add_to_call(place, block["call_id"].or_else(block["id"]), block["name"],
                  block["input"].or_else(block["arguments"]));
  }

  void read_message(json::Value message) {
    if (message["type"].text().starts_with("response.")) return;
    text_ += message["content"].text();
    thought_ += message["reasoning_content"]
                    .or_else(message["reasoning"])
                    .or_else(message["thinking"])
                    .text();
    for (const json::Value block : message["content"].items()) read_block(block, next_place());
    for (const json::Value call : message["tool_calls"].items())
      add_to_call(call["index"].integer().value_or(next_place()), call["id"],
                  call["function"]["name"], call["function"]["arguments"]);
  }

  void read_usage(json::Value usage) {
    if (!usage.is_object() || has_timings_) return;
    Tokens& tokens = counts_.tokens;
    const json::Value details =
        usage["prompt_tokens_details"].or_else(usage["input_tokens_details"]);
    const json::Value included = details["cached_tokens"];
    const json::Value cached = included.or_else(usage["cache_read_input_tokens"]);
    const auto update = [](std::int64_t& count, json::Value value) {
      count = value.exists() ? token_count(value) : count;
    };
    update(tokens.input, usage["prompt_tokens"].or_else(usage["input_tokens"]));
    update(tokens.output, usage["completion_tokens"].or_else(usage["output_tokens"]));
    update(tokens.cache_read, cached);
    update(tokens.cache_write,
           details["cache_write_tokens"].or_else(usage["cache_creation_input_tokens"]));
    if (included.exists()) tokens = without_cached_input(tokens);
    if (cached.exists()) counts_.marks.edit().reports_cache = true;
    if (usage["iterations"].is_array()) compaction_tokens_ = compaction_tokens_in(usage);
  }

  // llama.cpp's own, which it adds to the other APIs too.
  void read_timings(json::Value record) {
    const json::Value timings = record["timings"];
    const std::int64_t evaluated = token_count(timings["prompt_n"]);
    // Older versions count the whole prompt elsewhere, and not the cached part.
    const std::int64_t whole =
        token_count(record["tokens_evaluated"].or_else(record["usage"]["prompt_tokens"]));
    has_timings_ = true;
    const std::int64_t cached = timings["cache_n"].exists()
                                    ? token_count(timings["cache_n"])
                                    : std::max<std::int64_t>(0, whole - evaluated);
    counts_ = {.tokens = {.input = evaluated,
                          .output = token_count(timings["predicted_n"]),
                          .cache_read = cached}};
    if (timings["cache_n"].exists() || whole > 0) counts_.marks.edit().reports_cache = true;
    counts_.marks.edit().prefill_ns = nanoseconds_in(timings["prompt_ms"]);
    counts_.marks.edit().generation_ns = nanoseconds_in(timings["predicted_ms"]);
  }

  Event call_{.kind = EventKind::model_call};
  Event counts_;
  bool has_ended_ = false;
  bool awaits_end_ = false;
  bool is_cut_ = false;
  bool has_timings_ = false;
  std::string text_;
  std::string thought_;
  std::string summary_;
  Tokens compaction_tokens_;
  std::optional<std::string> error_;
  std::map<std::int64_t, Call> calls_;
};

}  // namespace

void read_ollama_counts(json::Value record, Event& call) {
  call.tokens =
      without_cached_input({.input = token_count(record["prompt_eval_count"]),
                            .output = token_count(record["eval_count"]),
                            .cache_read = token_count(record["prompt_eval_cached_count"])});
  Marks& marks = call.marks.edit();
  marks.reports_cache = record["prompt_eval_cached_count"].exists();
  marks.prefill_ns = record["prompt_eval_duration"].integer();
  marks.generation_ns = record["eval_duration"].integer();
  marks.load_ns = record["load_duration"].integer();
  marks.total_ns = record["total_duration"].integer();
}

std::vector<Event> read_reply(std::string_view body) {
  Reply reply;
  json::Parser parser;
  if (const json::Value whole = parser.parse(body).root; whole.is_object()) {
    reply.read(whole);
    return reply.finish();
  }
  for (std::string_view line : split(body, '\n')) {
    if (line.starts_with("data:")) line.remove_prefix(5);
    if (trim(line) == "[DONE]") reply.end();
    if (trim(line).starts_with('{')) reply.read(parser.parse(line).root);
  }
  return reply.finish();
}

}  // namespace annals::hosts
