#include "support/claude_log.hpp"

#include <fmt/core.h>

#include <utility>

namespace annals::testing {

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || (c >= 0 && c < ' ')) {
      json += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      json += c;
    }
  }
  return json + "\"";
}

ClaudeLog::ClaudeLog(std::string id, std::string cwd, std::string_view start)
    : id_(std::move(id)), cwd_(std::move(cwd)), time_(parse_time(start).value_or(0)) {}

ClaudeLog& ClaudeLog::at(std::string_view time) {
  time_ = parse_time(time).value_or(0);
  return *this;
}

ClaudeLog& ClaudeLog::raw(std::string_view line) {
  text_.append(line).append("\n");
  return *this;
}

ClaudeLog& ClaudeLog::line(std::string_view type, std::string_view fields) {
  time_ += second_ms;
  return raw(fmt::format(
      R"({{"type":"{}","uuid":"{:020}@{}","sessionId":"{}","cwd":{},"timestamp":"{}",{}}})", type,
      ++lines_, id_, id_, json_string(cwd_), format_time(time_), fields));
}

ClaudeLog& ClaudeLog::assistant(std::string_view block) {
  return line("assistant",
              fmt::format(R"("requestId":"req_{0:020}@{1}","message":{{"id":"msg_{0:020}@{1}",)"
                          R"("role":"assistant","model":"test-model","content":[{2}],)"
                          R"("usage":{{"input_tokens":10,"output_tokens":5}}}})",
                          lines_, id_, block));
}

ClaudeLog& ClaudeLog::prompt(std::string_view text) {
  return line("user",
              fmt::format(R"("message":{{"role":"user","content":{}}})", json_string(text)));
}

ClaudeLog& ClaudeLog::reply(std::string_view text) {
  return assistant(fmt::format(R"({{"type":"text","text":{}}})", json_string(text)));
}

ClaudeLog& ClaudeLog::call(std::string_view call_id, std::string_view tool,
                           std::string_view input_json) {
  return assistant(fmt::format(R"({{"type":"tool_use","id":"{}","name":"{}","input":{}}})", call_id,
                               tool, input_json));
}

ClaudeLog& ClaudeLog::result(std::string_view call_id, std::string_view text, bool failed) {
  return line("user", fmt::format(R"("message":{{"role":"user","content":[{{"type":"tool_result",)"
                                  R"("tool_use_id":"{}","content":{},"is_error":{}}}]}})",
                                  call_id, json_string(text), failed));
}

ClaudeLog& ClaudeLog::shell(std::string_view command, std::string_view output, bool failed) {
  const std::string call_id = fmt::format("call{}", lines_);
  return call(call_id, "Bash", fmt::format(R"({{"command":{}}})", json_string(command)))
      .result(call_id, output, failed);
}

ClaudeLog& ClaudeLog::compaction(std::string_view summary) {
  line("system", R"("subtype":"compact_boundary")");
  return line("user",
              fmt::format(R"("isCompactSummary":true,"message":{{"role":"user","content":{}}})",
                          json_string(summary)));
}

ClaudeLog ClaudeLog::fork(const std::string& id) const {
  ClaudeLog copy = *this;
  copy.id_ = id;
  const std::string own = fmt::format(R"("sessionId":"{}")", id_);
  for (std::size_t found = 0; (found = copy.text_.find(own, found)) != std::string::npos; ++found) {
    copy.text_.replace(found, own.size(), fmt::format(R"("sessionId":"{}")", id));
  }
  return copy;
}

}  // namespace annals::testing
