#include "hosts/pi/records.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/jsonl.hpp"
#include "hosts/pi/host.hpp"

namespace annals::hosts::pi {
namespace {

// Logs are named TIME_ID.jsonl.
std::string id_in_path(std::string_view path) {
  const std::string_view stem = log_stem(path);
  return std::string(stem.substr(stem.rfind('_') + 1));
}

std::string parent_path(json::Value header) {
  return std::string(header["parentSession"].or_else(header["branchedFrom"]).text());
}

// The id of the session that a chain of forks began with, as far as their logs remain.
std::string first_ancestor(const std::string& log, std::string ancestor) {
  json::Parser parser;
  std::string id;
  for (int left = max_generations; left > 0 && ancestor.ends_with(".jsonl"); --left) {
    if (!stamp_of_file(ancestor))
      ancestor = fmt::format("{}/{}", parent_folder(log), file_name(ancestor));
    id = id_in_path(ancestor);
    try {
      const std::string head = File::open_to_read(ancestor).read_at(0, 16384);
      const json::Value header = parser.parse(without_bom(split(head, '\n').front())).root;
      if (header["id"].is_text()) id = header["id"].text();
      ancestor = parent_path(header);
    } catch (const Error&) {
      break;
    }
  }
  return id;
}

Tokens tokens_in(json::Value usage) {
  return {.input = token_count(usage["input"]),
          .output = token_count(usage["output"]),
          .cache_read = token_count(usage["cacheRead"]),
          .cache_write = token_count(usage["cacheWrite"])};
}

// "/skill:name request" is logged with the skill's whole text in place of its name.
std::string as_typed(std::string text) {
  constexpr std::string_view opening = "<skill name=\"";
  constexpr std::string_view closing = "\n</skill>";
  const std::size_t end = text.find(closing);
  if (!text.starts_with(opening) || end == std::string::npos) return text;
  return std::string(trim(fmt::format("/skill:{} {}", between(text, opening, "\""),
                                      trim(std::string_view(text).substr(end + closing.size())))));
}

Event result_of(json::Value message) {
  Event result{.kind = EventKind::tool_result,
               .text = text_of(message["content"]),
               .call_id = std::string(message["toolCallId"].text()),
               .failed = message["isError"].is_true()};
  if (kind_of(tools, message["toolName"].text()) == ToolKind::shell) {
    set_exit_code(result, number_after("Command exited with code ", last_line(result.text)));
  }
  return result;
}

class Records final : public RecordParser {
 public:
  explicit Records(const std::string& path)
      : RecordParser(host_name, id_in_path(path)), path_(path) {}

  void read(json::Value record) override {
    const std::string_view type = record["type"].text();
    if (type == "session") {
      read_header(record);
    } else if (type == "message") {
      locate(record);
      read_message(record["message"]);
    } else if (type == "compaction") {
      locate(record);
      add_model_call(record);
      const auto first_kept = places_.take(hash_text(record["firstKeptEntryId"].text()));
      add({.kind = EventKind::compaction,
           .text = text_of(record["summary"]),
           .compacted_through = first_kept ? std::optional(*first_kept - 1) : std::nullopt});
    } else if (type == "branch_summary" || type == "custom_message") {
      locate(record);
      add_model_call(record);
      add({.text = text_of(record["summary"].or_else(record["content"]))});
    } else if (type == "usage") {
      locate(record);
      add_side_call(record, hash_text(record["id"].text(), moment_));
    } else if (type == "session_info") {
      transcript().set_title(record["name"].text());
    } else if (!is_one_of(type, {"model_change", "thinking_level_change", "custom", "label",
                                 "context_edit"})) {
      transcript().count_unknown(type);
    }
  }

  void remember(const CursorState& state) override {
    state.keep("family", family_);
    state.keep("moment", moment_);
    state.keep("in_moment", in_moment_);
    state.keep("places", places_);
  }

 private:
  void read_header(json::Value header) {
    SessionInfo& session = transcript().session();
    if (!session.id.empty()) return;
    session.id = header["id"].text();
    session.cwd = header["cwd"].text();
    session.created = time_of(header["timestamp"]);
    transcript().set_time(session.created);
    const std::string parent = parent_path(header);
    if (parent.empty()) return;
    session.parent = id_in_path(parent);
    family_ = hash_text(first_ancestor(path_, parent));
  }

  void locate(json::Value entry) {
    const Time time = time_of(entry["timestamp"].or_else(entry["message"]["timestamp"]));
    if (family_ == 0) family_ = hash_text(transcript().session_id());
    if (const Hash moment = hash_number(time, family_); moment != moment_) {
      moment_ = moment;
      in_moment_ = 0;
    }
    transcript().set_time(time);
    transcript().set_ordinal(transcript().line());
    if (entry["id"].is_text()) places_.put(hash_text(entry["id"].text()), transcript().line());
  }

  void read_message(json::Value message) {
    const std::string_view role = message["role"].text();
    if (role == "user") {
      add({.kind = EventKind::prompt, .text = as_typed(text_of(message["content"]))});
    } else if (role == "assistant") {
      read_assistant(message);
    } else if (role == "toolResult") {
      read_result(message);
    } else if (role == "bashExecution") {
      add(own_command(message["command"].text(), message["output"].text(),
                      message["exitCode"].integer()));
    } else if (role == "custom" || role == "hookMessage") {
      add({.text = text_of(message["content"])});
    } else if (role != "system") {
      transcript().count_unknown("message", role);
    }
  }

  void read_result(json::Value message) {
    const Hash identity = next_identity();
    // A script's calls are recorded only here, without their output.
    for (const json::Value call : message["nestedCalls"]["calls"].items()) {
      const std::string_view id = call["id"].text();
      const Hash nested = hash_text(id, identity);
      transcript().add(nested, tool_call(tools, call["name"].text(), id, call["arguments"]));
      if (call["status"].text() == "unfinished") continue;
      Event result{.kind = EventKind::tool_result,
                   .text = text_of(call["error"]),
                   .call_id = std::string(id),
                   .failed = call["status"].text() == "error",
                   .duration_ms = call["durationMs"].integer()};
      result.exit_code = number_after("Command exited with code ", last_line(result.text));
      transcript().add(nested, std::move(result));
    }
    transcript().add(identity, result_of(message));
    add_side_call(message, identity);
  }

  void read_assistant(json::Value message) {
    add_model_call(message);
    for (const json::Value block : message["content"].items()) {
      const std::string_view type = block["type"].text();
      if (type == "text") {
        add({.kind = EventKind::reply, .text = text_of(block["text"])});
      } else if (type == "thinking") {
        add({.kind = EventKind::reasoning, .text = text_of(block["thinking"])});
      } else if (type == "toolCall") {
        add(tool_call(tools, block["name"].text(), block["id"].text(), block["arguments"]));
      } else {
        transcript().count_unknown("assistant", type);
      }
    }
    add({.text = text_of(message["errorMessage"]),
         .failed = message["stopReason"].text() == "error"});
  }

  void add_model_call(json::Value holder) {
    transcript().check_counts(holder["usage"]);
    if (tokens_in(holder["usage"]).total() > 0) add_side_call(holder, next_identity());
  }

  // Outside the numbering of its moment, so that it moves no other event's key.
  void add_side_call(json::Value holder, Hash identity) {
    const json::Value usage = holder["usage"];
    const double cost = usage["cost"]["total"].number().value_or(0);
    if (tokens_in(usage).total() > 0 || cost > 0)
      transcript().add_model_call(identity, holder["model"].text(), tokens_in(usage), cost);
  }

  Hash next_identity() { return hash_number(in_moment_++, moment_); }
  void add(Event&& event) { transcript().add(next_identity(), std::move(event)); }

  std::string path_;
  Hash family_ = 0;
  Hash moment_ = 0;
  std::int64_t in_moment_ = 0;
  RecentKeys places_;  // The lines of the latest entries.
};

}  // namespace

std::unique_ptr<RecordParser> record_parser(const std::string& path) {
  return std::make_unique<Records>(path);
}

}  // namespace annals::hosts::pi
