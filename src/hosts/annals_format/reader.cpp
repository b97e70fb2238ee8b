// Reads Annals' own log format, from an export or from any agent that writes it.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "events/arguments.hpp"
#include "hosts/annals_format/host.hpp"
#include "hosts/annals_format/writer.hpp"
#include "hosts/common/jsonl.hpp"
#include "hosts/common/tools.hpp"

namespace annals::hosts::annals_format {
namespace {

constexpr std::string_view host_name = "annals";

bool is_name(std::string_view text, std::size_t max_size, std::string_view punctuation) {
  return !text.empty() && text.size() <= max_size && std::ranges::all_of(text, [&](char c) {
    return is_alnum(c) || contains(punctuation, {&c, 1});
  });
}

// The fields of one line. A value of the wrong type is left out, and reported.
class Fields {
 public:
  Fields(json::Value line, Transcript& transcript) : line_(line), transcript_(&transcript) {}

  [[nodiscard]] std::string text(std::string_view name) const {
    check(name, line_[name].is_text(), "a string");
    return std::string(line_[name].text());
  }

  [[nodiscard]] std::vector<std::string> texts(std::string_view name) const {
    check(name, line_[name].is_array(), "a list");
    std::vector<std::string> all;
    for (const json::Value item : line_[name].items()) all.emplace_back(item.text());
    return all;
  }

  [[nodiscard]] json::Value object(std::string_view name) const {
    check(name, line_[name].is_object(), "an object");
    return line_[name].is_object() ? line_[name] : json::Value();
  }

  // Each must have the member `required`.
  [[nodiscard]] std::vector<Fields> objects(std::string_view name,
                                            std::string_view required) const {
    std::vector<Fields> all;
    bool is_good = line_[name].is_array();
    for (const json::Value item : line_[name].items()) {
      if (item[required].text().empty()) {
        is_good = false;
      } else {
        all.emplace_back(item, *transcript_);
      }
    }
    check(name, is_good, fmt::format("a list of objects with a \"{}\"", required));
    return all;
  }

  template <class Kind>
  [[nodiscard]] std::optional<Kind> kind(std::string_view name,
                                         std::optional<Kind> (*named)(std::string_view)) const {
    check(name, named(line_[name].text()).has_value(), "a known kind");
    return named(line_[name].text());
  }

  [[nodiscard]] bool flag(std::string_view name) const {
    check(name, line_[name].is_true() || line_[name].is_false(), "true or false");
    return line_[name].is_true();
  }

  [[nodiscard]] std::optional<std::int64_t> number(std::string_view name) const {
    check(name, line_[name].integer().has_value(), "a number");
    return line_[name].integer();
  }

  [[nodiscard]] std::int64_t count(std::string_view name) const {
    check(name, line_[name].integer() == token_count(line_[name]), "a count");
    return token_count(line_[name]);
  }

  [[nodiscard]] Time time(std::string_view name) const {
    check(name, time_of(line_[name]) != 0, "a time in RFC 3339");
    return time_of(line_[name]);
  }

 private:
  void check(std::string_view name, bool is_good, std::string_view expected) const {
    if (is_good || !line_[name].exists()) return;
    transcript_->report(fmt::format("\"{}\" is not {}", name, expected), /*skipped=*/false);
  }

  json::Value line_;
  Transcript* transcript_;
};

void read_edit(const Fields& fields, Event& event) {
  FileEdit edit{.kind = fields.kind("kind", edit_kind_named).value_or(FileEdit::Kind::replace),
                .path = fields.text("path"),
                .moved_to = fields.text("moved_to"),
                .before = range_for(event, fields.text("old")),
                .after = range_for(event, fields.text("new"))};
  event.edits.push_back(std::move(edit));
}

void read_structure(const Fields& line, Event& event) {
  event.tool_kind = line.kind("tool_kind", tool_kind_named).value_or(ToolKind::other);
  if (const json::Value arguments = line.object("arguments"); arguments.exists())
    set_arguments(event, arguments);
  for (const Fields& edit : line.objects("edits", "path")) read_edit(edit, event);
  if (event.text.empty()) std::swap(event.text, event.unsearched_text);
  if (event.files_edited.empty()) list_edited_files(event);
}

Event event_in(EventKind kind, const Fields& line) {
  Event event{.kind = kind,
              .revisable = line.flag("revisable"),
              .time = line.time("time"),
              .text = line.text("text"),
              .call_id = line.text("call_id"),
              .tool = line.text("tool"),
              .command = line.text("command"),
              .files_read = line.texts("files_read"),
              .files_edited = line.texts("files_edited"),
              .subagent = line.text("subagent"),
              .failed = line.flag("failed"),
              .exit_code = line.number("exit_code"),
              .duration_ms = line.number("duration_ms"),
              .amends = line.flag("amends"),
              .ordinal = line.number("ordinal"),
              .compacted_through = line.number("compacted_through"),
              .model = line.text("model"),
              .tokens = {.input = line.count("input_tokens"),
                         .output = line.count("output_tokens"),
                         .cache_read = line.count("cache_read_tokens"),
                         .cache_write = line.count("cache_write_tokens")},
              .cost_nano_usd = line.number("cost_nano_usd")};
  if (const std::vector<std::string> marks = line.texts("marks"); !marks.empty())
    event.marks.edit() = marks_in(marks);
  read_structure(line, event);
  return event;
}

std::optional<Hash> exported_key(std::string_view hex) {
  Hash key = 0;
  const char* const end = hex.data() + hex.size();
  const bool is_whole = hex.size() == 16 && std::from_chars(&hex.front(), end, key, 16).ptr == end;
  return is_whole ? std::optional(key) : std::nullopt;
}

class Records final : public RecordParser {
 public:
  Records() : RecordParser(host_name, "") {}

  void read(json::Value record) override {
    const std::string_view kind = record["kind"].text();
    if (kind == "session") {
      read_session(record);
    } else if (const std::optional<EventKind> known = event_kind_named(kind)) {
      read_event(*known, record);
    } else {
      transcript().count_unknown(kind);
    }
  }

  void remember(const CursorState& state) override {
    state.keep("host", transcript().session().host);
    state.keep("latest", latest_);
    state.keep("exported", is_exported_);
    state.keep("repeats", repeats_);
  }

 private:
  // Empty if the line is good.
  static std::string_view fault_in(json::Value line) {
    if (line["annals"].integer().value_or(0) > annals_format_version) {
      return "the session is in a newer format; upgrade Annals";
    }
    if (line["annals"].integer() != annals_format_version) return R"(a session needs "annals": 1)";
    if (!is_name(line["host"].text(), 32, "-_.")) {
      return R"(a session needs a "host" of 1 to 32 letters, digits, -, _ or .)";
    }
    const std::size_t id_size = line["id"].text().size();
    return id_size == 0 || id_size > 256 ? R"(a session needs an "id" of 1 to 256 bytes)" : "";
  }

  void read_session(json::Value record) {
    if (const std::string_view fault = fault_in(record); !fault.empty()) {
      transcript().report(std::string(fault), /*skipped=*/true);
      transcript().switch_to({});
      return;
    }
    const Fields line(record, transcript());
    transcript().switch_to({.host = to_lower(line.text("host")),
                            .id = line.text("id"),
                            .cwd = line.text("cwd"),
                            .workspace = line.text("workspace"),
                            .title = line.text("title"),
                            .remote = line.text("remote"),
                            .branch = line.text("branch"),
                            .parent = line.text("parent"),
                            .is_subagent = line.flag("is_subagent"),
                            .agent_type = line.text("agent_type"),
                            .created = line.time("created")});
    latest_ = transcript().session().created;
    is_exported_ = line.flag("exported");
  }

  void read_event(EventKind kind, json::Value record) {
    const std::string& session = transcript().session().id;
    if (session.empty()) {
      transcript().report("an event needs a good session line before it", /*skipped=*/true);
      return;
    }
    Event event = event_in(kind, Fields(record, transcript()));
    if (event.cost_nano_usd.value_or(0) < 0) {
      transcript().report(R"("cost_nano_usd" is negative)", /*skipped=*/false);
      event.cost_nano_usd.reset();
    }
    if (const auto key = exported_key(record["key"].text()); key && is_exported_) {
      event.key = *key;
      event.is_copy = true;
    } else {
      event.revisable = record["key"].exists();
      const Hash place = event.revisable ? hash_text(record["key"].to_json()) : place_of(event);
      event.key = transcript().key_of(hash_number(place, hash_text(session)), event);
      event.failed = event.failed || event.exit_code.value_or(0) != 0;
      latest_ = event.time = event.time != 0 ? event.time : latest_;
    }
    transcript().add_as_it_is(std::move(event));
  }

  // By its time and content, so that it may move in the file; without a time, by its line.
  Hash place_of(const Event& event) {
    const Hash fingerprint = transcript().key_of(
        hash_text(fmt::format("{} {} {} {} {}", transcript().session_id(), event.time,
                              event.call_id, event.model, event.tokens.total())),
        event);
    if (event.time == 0) return hash_number(transcript().line(), fingerprint);
    const std::int64_t repeat = repeats_.take(fingerprint).value_or(0);
    repeats_.put(fingerprint, repeat + 1);
    return hash_number(repeat, fingerprint);
  }

  Time latest_ = 0;
  bool is_exported_ = false;
  RecentKeys repeats_;  // Of the latest events that are alike in every way.
};

bool is_typical(json::Value record) {
  return record["kind"].text() == "session" && record["annals"].or_else(record["host"]).exists();
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Annals' own format",
      .version = 1,
      .is_log_name = [](std::string_view name) { return name.ends_with(".jsonl"); },
      .recognises = [](const std::string& path) { return has_typical_record(path, is_typical); },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            return read_jsonl(File::open_to_read(path), cursor, std::make_unique<Records>());
          },
  };
}

}  // namespace annals::hosts::annals_format
