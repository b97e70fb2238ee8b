#include "recall_lane/session_log.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"

namespace annals::bench {
namespace {

std::string with_line_numbers(const std::string& code, std::size_t first) {
  std::string numbered;
  for (const std::string_view line : split(code, '\n'))
    numbered += fmt::format("{:6}\t{}\n", first++, line);
  return numbered;
}

}  // namespace

std::string json_quoted(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') json += '\\';
    if (c == '\n' || c == '\t') {
      json += c == '\n' ? "\\n" : "\\t";
    } else if (static_cast<unsigned char>(c) < ' ') {
      json += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      json += c;
    }
  }
  return json + '"';
}

SessionLog::SessionLog(Random& random, Corpus& corpus, std::string cwd, Time start,
                       std::function<void(const WrittenEvent&)> on_event)
    : random_(&random),
      corpus_(&corpus),
      cwd_(std::move(cwd)),
      time_(start),
      on_event_(std::move(on_event)),
      id_(new_uuid()),
      is_in_chinese_(random.chance(0.08)) {
  corpus.change_subject();
}

std::string SessionLog::new_uuid() {
  std::string uuid = random_->characters(hex_digits, 36);
  for (const std::size_t dash : {8, 13, 18, 23}) uuid[dash] = '-';
  return uuid;
}

void SessionLog::add_line(std::string_view type, const std::string& fields, std::string_view text) {
  const std::string parent = last_uuid_.empty() ? "null" : json_quoted(last_uuid_);
  last_uuid_ = new_uuid();
  time_ += static_cast<Time>(random_->size_between(100, 20'000));
  const std::string line = fmt::format(
      R"({{"parentUuid":{},"isSidechain":false,"userType":"external","entrypoint":"cli","cwd":"{}","sessionId":"{}",)"
      R"("version":"2.1.200","gitBranch":"main","type":"{}",{},"uuid":"{}","timestamp":"{}"}})"
      "\n",
      parent, cwd_, id_, type, fields, last_uuid_, format_time(time_));
  on_event_({id_, ++events_, text, line});
}

void SessionLog::start_response() {
  const auto count = [this](double low, double high) {
    return static_cast<std::int64_t>(random_->size_between(low, high));
  };
  response_id_ = random_->characters(base62_digits, 24);
  response_tokens_ = {count(1, 200), count(20, 3000), count(10'000, 150'000), count(50, 8000)};
  tokens_ += response_tokens_;
}

// Each block of a response is a line of its own, and repeats the usage.
void SessionLog::add_block(const std::string& block, std::string_view text) {
  const Tokens& tokens = response_tokens_;
  add_line(
      "assistant",
      fmt::format(
          R"("message":{{"model":"claude-sonnet-4-20250514","id":"msg_{0}","type":"message","role":"assistant",)"
          R"("content":[{1}],"stop_reason":null,"stop_sequence":null,"usage":{{"input_tokens":{2},)"
          R"("cache_creation_input_tokens":{5},"cache_read_input_tokens":{4},"output_tokens":{3},)"
          R"("server_tool_use":{{"web_search_requests":0,"web_fetch_requests":0}},"cache_creation":)"
          R"({{"ephemeral_5m_input_tokens":{5},"ephemeral_1h_input_tokens":0}},"service_tier":"standard"}}}},)"
          R"("requestId":"req_{0}")",
          response_id_, block, tokens.input, tokens.output, tokens.cache_read, tokens.cache_write),
      text);
}

void SessionLog::add_prompt(const std::string& text) {
  add_line("user", fmt::format(R"("message":{{"role":"user","content":{}}})", json_quoted(text)),
           text);
}

void SessionLog::add_reply(const std::string& text) {
  start_response();
  add_block(fmt::format(R"({{"type":"text","text":{}}})", json_quoted(text)), text);
}

void SessionLog::add_call(std::string_view tool,
                          const std::vector<std::pair<std::string_view, std::string>>& input,
                          const std::string& output, bool has_failed) {
  start_response();
  if (random_->chance(0.3)) {
    const std::string thought = corpus_->prose(random_->size_between(60, 1500));
    add_block(
        fmt::format(R"({{"type":"thinking","thinking":{},"signature":"{}"}})", json_quoted(thought),
                    random_->characters(base62_digits, 300 + thought.size())),
        thought);
  }
  std::vector<std::string> members;
  std::vector<std::string> lines;
  for (const auto& [name, value] : input) {
    members.push_back(fmt::format("\"{}\":{}", name, json_quoted(value)));
    lines.push_back(fmt::format("{}: {}", name, value));
  }
  const std::string call_id = "toolu_" + random_->characters(base62_digits, 24);
  add_block(fmt::format(R"({{"type":"tool_use","id":"{}","name":"{}","input":{{{}}}}})", call_id,
                        tool, join(members, ",")),
            join(lines, "\n"));
  // The host writes a result twice: for the model, and for its own display.
  add_line(
      "user",
      fmt::format(
          R"("message":{{"role":"user","content":[{{"tool_use_id":"{0}","type":"tool_result","content":{1}{2}}}]}},)"
          R"("toolUseResult":{{"stdout":{1},"stderr":"","interrupted":false}})",
          call_id, json_quoted(output), has_failed ? R"(,"is_error":true)" : ""),
      output);
}

void SessionLog::add_shell_call(const std::string& command, const std::string& output,
                                bool has_failed) {
  add_call("Bash", {{"command", command}, {"description", corpus_->prose(1)}}, output, has_failed);
}

void SessionLog::add_fix(const std::string& error, const std::string& file) {
  add_shell_call("make all", fmt::format("{}:{}: {}", corpus_->path(), random_->below(900), error),
                 true);
  add_call("Edit", {{"file_path", cwd_ + "/" + file}, {"old_string", "1"}, {"new_string", "2"}},
           "The file has been updated.");
  add_shell_call("make all", "Done.");
}

void SessionLog::add_tool_step() {
  const std::string path = cwd_ + "/" + corpus_->path();
  const double kind = random_->fraction();
  if (kind < 0.4) {
    const std::string command = corpus_->command();
    add_shell_call(command, corpus_->build_output(random_->size_between(40, 12'000)), kind < 0.04);
  } else if (kind < 0.7) {
    const std::string code = corpus_->code(random_->size_between(300, 12'000));
    add_call("Read", {{"file_path", path}}, with_line_numbers(code, random_->rank_below(500) + 1));
  } else if (kind < 0.92) {
    const std::string old_code = corpus_->code(random_->size_between(60, 1000));
    add_call("Edit",
             {{"file_path", path},
              {"old_string", old_code},
              {"new_string", old_code + corpus_->code(100)}},
             fmt::format("The file {} has been updated.", path));
  } else {
    add_call("Write",
             {{"file_path", path}, {"content", corpus_->code(random_->size_between(500, 10'000))}},
             "File created successfully at: " + path);
  }
}

void SessionLog::add_turn() {
  const auto words = [this](double low, double high) {
    const std::size_t bytes = random_->size_between(low, high);
    return is_in_chinese_ ? corpus_->chinese(bytes) : corpus_->prose(bytes);
  };
  add_prompt(words(30, 900));
  for (std::size_t steps = random_->below(12); steps > 0; --steps) add_tool_step();
  add_reply(words(100, 2500));
}

}  // namespace annals::bench
