// CommandAgent: a line for each step of a run, with durations and sizes but no times and no text.
#include <fmt/core.h>

#include "base/text.hpp"
#include "events/activity.hpp"
#include "hosts/commandagent/host.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/jsonl.hpp"
#include "hosts/model_api/exchange.hpp"

namespace annals::hosts::commandagent {
namespace {

constexpr std::string_view host_name = "commandagent";

std::string id_in_path(const std::string& path) {
  return std::string(file_name(path) == "events.jsonl" ? file_name(parent_folder(real_path(path)))
                                                       : log_stem(path));
}

json::Value duration_in(json::Value record) {
  return record["duration_ms"].or_else(record["elapsed_ms"]).or_else(record["setup_duration_ms"]);
}

class Records final : public RecordParser {
 public:
  explicit Records(const File& file)
      : RecordParser(host_name, id_in_path(file.path())), created_(file.created()) {}

  void read(json::Value record) override {
    const std::string_view type = record["event"].text();
    const std::string_view phase = record["phase_id"].or_else(record["failed_phase_id"]).text();
    if (!phase.empty()) phase_ = one_line(phase, 80);
    if (type == "provider_turn_duration") {
      read_model_call(record);
    } else if (type == "tool_call_raw") {
      read_call(record);
    } else if (type == "run_start") {
      read_start(record);
    } else if (type.starts_with("final_acceptance_repair_")) {
      const std::string_view stage = type.substr(type.rfind('_') + 1);
      in_acceptance_ = stage == "start" ||
                       (in_acceptance_ && !is_one_of(stage, {"complete", "failed", "exhausted"}));
    } else if (type != "time_profile") {
      read_outcome(type, record);
      read_work(type, record);
    }
  }

  void remember(const CursorState& state) override {
    state.keep("phase", phase_);
    state.keep("in_acceptance", in_acceptance_);
  }

 private:
  void add(Event&& event) {
    event.marks.edit().phase = phase_.empty() ? "unscoped" : phase_;
    transcript().add(transcript().identity_of_line(), std::move(event));
  }

  void read_start(json::Value record) {
    transcript().set_cwd(record["workspace_root"].text());
    transcript().set_title(record["goal"].text());
    transcript().session().created = created_;
    Event start{.text = "The run started"};
    auto& settings = start.marks.edit().settings;
    for (const char* name :
         {"model", "planner_model", "profile", "prompt_layout", "context_budget", "keep_alive"}) {
      const json::Value value = record[name];
      if (value.exists())
        settings.emplace_back(name, value.is_text() ? value.text() : value.to_json());
    }
    settings.emplace_back("scenario", record["goal"].text());
    add(std::move(start));
  }

  void read_model_call(json::Value record) {
    Event call{.kind = EventKind::model_call,
               .failed = record["ok"].is_false() || record["timed_out"].is_true(),
               .duration_ms = record["duration_ms"].integer(),
               .model = std::string(record["model"].text())};
    if (!call.duration_ms)
      transcript().report("its duration_ms is not a number", /*skipped=*/false);
    read_ollama_counts(record, call);
    std::string_view scope = record["caller_scope"].text();
    if (scope == "planner_ultra" || scope == "planner_step") scope = "planner";
    if (scope == "repair" && in_acceptance_) scope = "acceptance-repair";
    call.marks.edit().scope = scope.empty() ? "executor" : scope;
    call.marks.edit().calls = record["tool_calls_in_response"].integer();
    if (record["aborted_by_user"].is_true()) call.marks.edit().failure = "interrupted";
    add(std::move(call));
  }

  void read_call(json::Value record) {
    Event call{.kind = EventKind::tool_call,
               .call_id = std::to_string(transcript().line()),
               .tool = std::string(record["name"].text())};
    call.tool_kind = kind_of(tools, call.tool);
    const json::Value sizes = record["arguments"]["argument_summaries"];
    call.marks.edit().bytes =
        sizes[call.tool == "Write" ? "content" : "new_string"]["string_len"].integer();
    add(std::move(call));
  }

  void read_outcome(std::string_view type, json::Value record) {
    Event notice;
    if (type == "run_stop") {
      const std::string_view status =
          record["status"].is_text() ? record["status"].text() : "failed";
      notice = {.text = fmt::format("The run ended: {}", status),
                .failed = status != "completed" && !record["ok"].is_true()};
      notice.marks.edit().ending = notice.failed ? status : "completed";
      notice.marks.edit().reason =
          record["failure_kind"].or_else(record["reason"]).or_else(record["stop_reason"]).text();
    } else if (type == "artifact_stagnation_feedback") {
      notice.text = fmt::format("Stalled: {}", record["last_model_action"].text());
      notice.marks.edit().stall = record["last_model_action"].text();
    } else if (type == "ultra_phase_complete") {
      notice.text = "Finished the phase " + phase_;
      notice.marks.edit().phase_done = phase_;
    } else if (contains(type, "path_confinement_rejected")) {
      notice.text = "A path outside the workspace was refused";
      notice.marks.edit().failure = "path_outside_workspace";
    }
    add(std::move(notice));
  }

  void add_work(Activity activity, json::Value duration, std::string_view what) {
    if (!duration.integer()) return;
    const std::string_view name = activity_names.at(static_cast<std::size_t>(activity));
    Event work{.text = fmt::format("{}: {}", name, what), .duration_ms = token_count(duration)};
    work.marks.edit().activity = name;
    add(std::move(work));
  }

  void read_work(std::string_view type, json::Value record) {
    const std::string_view command = record["command"].text();
    const Activity by_command = activity_of(command);
    if (is_one_of(type, {"browser_probe", "browser_interaction_probe", "profile_behavior_probe"})) {
      add_work(Activity::probe, duration_in(record), type);
    } else if (type == "dependency_build_lifecycle" &&
               record["setup_duration_ms"].or_else(record["build_duration_ms"]).exists()) {
      add_work(Activity::install, record["setup_duration_ms"], record["setup_command"].text());
      add_work(Activity::build, record["build_duration_ms"], command);
    } else if (is_one_of(type, {"verify_command_timeout", "profile_invariant_repair_build_verify",
                                "dev_server_lifecycle", "step_wall_clock_exhausted"})) {
      add_work(Activity::other, duration_in(record), type);
    } else if (by_command <= Activity::build) {
      add_work(by_command, duration_in(record), command);
    }
  }

  Time created_;
  std::string phase_;
  bool in_acceptance_ = false;
};

bool is_typical(json::Value record) {
  return is_one_of(record["event"].text(),
                   {"run_start", "provider_turn_duration", "tool_call_raw", "run_stop"});
}

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "CommandAgent",
      .version = 1,
      .tools = tools,
      .is_log_name = [](std::string_view name) { return name == "events.jsonl"; },
      .recognises = [](const std::string& path) { return has_typical_record(path, is_typical); },
      .open =
          [](const std::string& path, const Cursor& cursor) {
            File file = File::open_to_read(path);
            auto records = std::make_unique<Records>(file);
            return read_jsonl(std::move(file), cursor, std::move(records));
          },
      .may_hold_logs = [](std::string_view /*name*/, int depth) { return depth == 1; },
      .log_in_workspace = ".anvil/runs/"};
}

}  // namespace annals::hosts::commandagent
