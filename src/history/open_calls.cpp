#include "history/open_calls.hpp"

#include <algorithm>
#include <array>

#include "base/files.hpp"
#include "base/shell.hpp"
#include "base/text.hpp"

namespace annals::history {
namespace {

// Interrupted calls never get a result.
constexpr std::size_t max_open_calls = 256;

bool is_annals_tool(std::string_view tool) {
  return tool.starts_with("mcp__annals__") || tool.starts_with("mcp_annals_") ||
         tool.starts_with("annals_");
}

// What may stand between the start of a command and its program.
bool leads_to_program(std::string_view word) {
  constexpr std::array<std::string_view, 11> wrappers{
      "env", "time", "sudo", "command", "exec", "nice", "timeout", "if", "then", "do", "else"};
  return contains(word, "=") || is_digit(word.front()) || word.front() == '-' || word == "$" ||
         std::ranges::find(wrappers, word) != wrappers.end();
}

// These print nothing of their own that is worth finding.
bool only_passes_on(std::string_view program) {
  constexpr auto programs = std::to_array<std::string_view>(
      {"annals", "cd",  "echo", "export", "set",  "true", "fi",   "done",
       "for",    "cat", "head", "tail",   "grep", "rg",   "jq",   "sed",
       "awk",    "cut", "sort", "uniq",   "wc",   "tee",  "less", "xargs"});
  return std::ranges::find(programs, program) != programs.end();
}

// The programs that a shell command line starts, if one of them is Annals.
std::vector<std::string> programs_with_annals(std::string_view command) {
  if (!contains(command, "annals")) return {};
  std::vector<std::string> programs;
  for (const std::vector<std::string>& words : simple_commands(command)) {
    const auto program = std::ranges::find_if_not(words, leads_to_program);
    if (program != words.end()) programs.emplace_back(file_name(*program));
  }
  if (std::ranges::find(programs, "annals") == programs.end()) programs.clear();
  return programs;
}

}  // namespace

bool calls_annals(const logs::Event& call) {
  return is_annals_tool(call.tool) || !programs_with_annals(call.command).empty();
}

void OpenCalls::pair(Entry& entry) {
  logs::Event& event = entry.event;
  if (event.kind == logs::EventKind::tool_call) {
    const std::vector<std::string> programs = programs_with_annals(event.command);
    entry.is_own = is_annals_tool(event.tool) || !programs.empty();
    // In `make test; annals board`, the output is mostly another program's.
    const bool has_own_output = entry.is_own && std::ranges::all_of(programs, only_passes_on);
    std::erase_if(calls_, [&](const Call& open) { return open.id == event.call_id; });
    if (calls_.size() == max_open_calls) calls_.erase(calls_.begin());
    calls_.push_back(
        {event.call_id, event.tool, event.files_read, event.files_edited, has_own_output});
  } else if (event.kind == logs::EventKind::tool_result) {
    const auto call = std::ranges::find(calls_, event.call_id, &Call::id);
    if (call == calls_.end()) return;
    event.tool = std::move(call->tool);
    if (event.files_read.empty()) event.files_read = std::move(call->files_read);
    if (event.files_edited.empty()) event.files_edited = std::move(call->files_edited);
    entry.is_own = call->is_own;
    calls_.erase(call);
  }
}

void OpenCalls::write(ByteWriter& out) const {
  out.count(calls_.size());
  for (const Call& call : calls_) {
    out.text(call.id);
    out.text(call.tool);
    out.texts(call.files_read);
    out.texts(call.files_edited);
    out.count(call.is_own ? 1 : 0);
  }
}

void OpenCalls::read(ByteReader& in) {
  for (std::uint64_t left = in.count(); left > 0; --left) {
    calls_.push_back(
        {std::string(in.text()), std::string(in.text()), in.texts(), in.texts(), in.count() != 0});
  }
}

}  // namespace annals::history
