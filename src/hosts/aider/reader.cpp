// Aider: a Markdown file in each repository, where every run is a session. A message has no end
// mark, so the last run is read again from its heading, and its events are revisable.
#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "base/git/repository.hpp"
#include "base/local_time.hpp"
#include "base/text.hpp"
#include "hosts/aider/host.hpp"
#include "hosts/common/content.hpp"
#include "hosts/common/jsonl.hpp"
#include "hosts/common/lines.hpp"

namespace annals::hosts::aider {
namespace {

constexpr std::string_view host_name = "aider";
constexpr std::string_view log_name = ".aider.chat.history.md";
constexpr std::string_view heading = "# aider chat started at ";

// The number before `label` in "2.5k sent, 16 received. Cost: $0.01 message".
double amount_before(std::string_view label, std::string_view report) {
  const std::size_t end = report.find(label);
  if (end == std::string_view::npos) return 0;
  const std::string_view before = report.substr(0, end);
  std::string word(before.substr(before.find_last_of(" $") + 1));
  std::erase(word, ',');
  const double amount = std::strtod(word.c_str(), nullptr) * (word.ends_with('k') ? 1000 : 1);
  return amount > 0 && amount < 1e12 ? amount : 0;
}

// Turns the lines of one run into events.
class Run {
 public:
  explicit Run(Transcript& transcript) : transcript_(&transcript) {}

  void read(std::string_view line) {
    const bool is_marked = line.ends_with("  ");
    const bool is_hosts = is_marked || !expects_mark();
    if (line.starts_with("####") && is_hosts && (line.size() == 4 || line[4] == ' ')) {
      marks_lines_ = marks_lines_ || is_marked;
      if (trim(line) != "#### <blank>") append(EventKind::prompt, own_text(line, 5));
    } else if (line.starts_with("> Tokens: ") || (line.starts_with("Cost: $") && !usage_.empty())) {
      usage_ += line;
      is_answer_due_ = false;
    } else if (line.starts_with('>') && (is_hosts || kind_ == EventKind::prompt)) {
      marks_lines_ = marks_lines_ || is_marked;
      read_notice(own_text(line, line.starts_with("> ") ? 2 : 1));
    } else if (line.starts_with("<thinking-content-")) {
      begin(EventKind::reasoning);
    } else if (line.starts_with("</thinking-content-")) {
      begin(EventKind::reply);
    } else if (kind_ == EventKind::notice && !text_.empty() && !trim(line).empty()) {
      append(EventKind::notice, own_text(line, 0));
    } else {
      append(kind_ == EventKind::reasoning ? kind_ : EventKind::reply, line);
    }
  }

  // The host ends its own lines in two spaces, unless an editor has trimmed them. Only that tells
  // them from headings and quotations in an answer.
  [[nodiscard]] bool expects_mark() const { return marks_lines_ && is_answer_due_; }

  void finish() { begin(EventKind::reply); }

 private:
  static std::string_view own_text(std::string_view line, std::size_t mark_size) {
    line.remove_prefix(std::min(mark_size, line.size()));
    return line.substr(0, line.find_last_not_of(' ') + 1);
  }

  void read_notice(std::string_view text) {
    is_answer_due_ = contains(text, "did not conform") || text.starts_with("Retrying");
    if (starts_with_one_of(text, {"Model: ", "Main model: "}))
      model_ = between(text, ": ", " with ");
    if (constexpr std::string_view applied = "Applied edit to "; text.starts_with(applied)) {
      add_edit(text.substr(applied.size()), text);
    } else if (has_prompt_) {  // Before the first, the host only describes itself.
      append(EventKind::notice, text);
    }
  }

  // The model has no tools, but this is how other hosts' edits look.
  void add_edit(std::string_view file, std::string_view report) {
    finish();
    const std::string id = fmt::format("edit-{}", events_);
    add({.kind = EventKind::tool_call,
         .text = fmt::format("path: {}", file),
         .call_id = id,
         .tool = "edit",
         .files_edited = {std::string(file)},
         .tool_kind = ToolKind::edit});
    add({.kind = EventKind::tool_result, .text = std::string(report), .call_id = id});
  }

  void append(EventKind kind, std::string_view line) {
    if (kind != kind_ || !usage_.empty()) begin(kind);
    if (kind == EventKind::prompt) has_prompt_ = is_answer_due_ = true;
    if (kind == EventKind::reply && !trim(line).empty()) is_answer_due_ = true;
    text_.append(line).append("\n");
  }

  void begin(EventKind next) {
    Event event{.kind = kind_, .text = std::string(trim(text_))};
    event.failed = kind_ == EventKind::notice && contains(event.text, "litellm.");
    // These three are commands that put a question to the model.
    if (kind_ == EventKind::prompt && starts_with_one_of(event.text, {"/", "!"}) &&
        !starts_with_one_of(event.text, {"/ask ", "/code ", "/architect "}) &&
        !contains(split(event.text, ' ').front().substr(1), "/")) {
      event.kind = EventKind::notice;
    }
    if (!event.text.empty()) add(std::move(event));
    if (!usage_.empty()) add_usage(std::exchange(usage_, {}));
    text_.clear();
    kind_ = next;
  }

  void add_usage(const std::string& report) {
    const auto count = [&](const char* label) {
      return std::llround(amount_before(label, report));
    };
    const Tokens tokens{.input = count(" sent"),
                        .output = count(" received"),
                        .cache_read = count(" cache hit"),
                        .cache_write = count(" cache write")};
    transcript_->add_model_call(next_identity(), model_, without_cached_input(tokens),
                                amount_before(" message", report));
  }

  Hash next_identity() { return hash_number(events_++, hash_text(transcript_->session_id())); }
  void add(Event&& event) { transcript_->add_revisable(next_identity(), std::move(event)); }

  Transcript* transcript_;
  EventKind kind_ = EventKind::reply;
  std::string text_;
  std::string usage_;  // A report that may go on in the next line.
  std::string model_;
  std::int64_t events_ = 0;
  bool has_prompt_ = false;
  bool is_answer_due_ = false;
  bool marks_lines_ = false;
};

class History final : public Reader {
 public:
  History(const std::string& path, const Cursor& cursor)
      : file_(File::open_to_read(path)),
        lines_(file_, cursor),
        transcript_(host_name, ""),
        folder_(valid_utf8(
            real_path(std::string(parent_folder(path.starts_with('/') ? path : "./" + path))))),
        project_name_(file_name(find_repository(folder_).value_or(Repository{folder_}).root)),
        at_top_(lines_.began_at_top()) {
    if (at_top_) return;
    remember(CursorState::loading(cursor));
    resumed_through_ = read_through_;
    if (!started_.empty()) begin_run();
  }

  void use_known_ids(const IdsByAlias& ids) override { known_ids_ = &ids; }

  Batch next() override {
    std::optional<Line> line;
    std::int64_t bytes = 0;
    while (transcript_.text_bytes() < batch_bytes && (line = lines_.next(transcript_.problems()))) {
      bytes += std::ssize(line->text) + 1;
      read(*line);
    }
    const bool is_last = !line;
    if (is_last && run_) run_->finish();
    Batch batch = transcript_.take_batch();
    std::erase_if(batch.problems,
                  [&](const Problem& seen) { return seen.line <= resumed_through_; });
    batch.bytes_read = bytes;
    batch.is_last = is_last;
    batch.restarted = std::exchange(at_top_, false);
    batch.cursor = after_heading_;
    remember(CursorState::saving(batch.cursor));
    return batch;
  }

 private:
  void read(const Line& line) {
    std::string_view text = without_bom(line.text);
    if (text.ends_with('\r')) text.remove_suffix(1);
    if (!line.is_finished && !is_decided(text)) return;
    transcript_.start_line(line.number);
    std::string repaired;
    if (!json::is_valid_utf8(text)) {
      text = repaired = valid_utf8(text);
      if (line.is_finished) transcript_.report("invalid UTF-8", /*skipped=*/false);
    }
    if (line.is_finished) read_through_ = line.number;
    const std::string_view time =
        text.starts_with(heading) ? trim(text.substr(heading.size())) : "";
    if (line.is_finished && parse_time(time)) {
      if (run_) run_->finish();
      repeat_ = time == started_ ? repeat_ + 1 : 0;
      started_ = time;
      begin_run();
    } else if (run_) {
      if (line.is_finished) recognise_run(text);
      run_->read(text);
    }
  }

  // A run's id holds its project's name, which changes when the folder is renamed. Its time, its
  // banner and its first line of input do not, and they come before its first event.
  void recognise_run(std::string_view line) {
    if (!opening_ || trim(line).empty()) return;
    const Hash opening = hash_number(short_digest(trim(line)), *opening_);
    opening_ = opening;
    if (!line.starts_with("####")) return;
    opening_.reset();
    SessionInfo& session = transcript_.session();
    session.alias = opening;
    if (known_ids_ != nullptr && known_ids_->contains(opening))
      session.id = known_ids_->at(opening);
  }

  // Whether the start of a line tells what kind of line it is.
  [[nodiscard]] bool is_decided(std::string_view start) const {
    if (start.ends_with("  ")) return true;
    if (start.starts_with("#### ") && start.size() > 5) {
      return run_ && !run_->expects_mark() && !starts_with_one_of(start.substr(5), {"<", "/", "!"});
    }
    return !starts_with_one_of(start, {">", "<", "#"}) &&
           !std::string_view("Cost").starts_with(start.substr(0, 4));
  }

  void begin_run() {
    const Time time = parse_local_time(started_).value_or(0);
    const Hash id = hash_number(repeat_, hash_text(started_, hash_text(project_name_)));
    transcript_.switch_to({.host = std::string(host_name),
                           .id = fmt::format("{:016x}", id),
                           .cwd = folder_,
                           .created = time});
    transcript_.set_time(time);
    run_.emplace(transcript_);
    opening_ = hash_number(repeat_, hash_text(started_));
    after_heading_ = lines_.cursor();
  }

  void remember(const CursorState& state) {
    state.keep("started", started_);
    state.keep("repeat", repeat_);
    state.keep("read_through", read_through_);
  }

  File file_;
  Lines lines_;
  Transcript transcript_;
  std::string folder_;
  std::string project_name_;  // The same in a worktree, and mostly on another machine.
  bool at_top_;
  std::optional<Run> run_;
  std::optional<Hash> opening_;  // Of the run so far, until its first input.
  const IdsByAlias* known_ids_ = nullptr;
  Cursor after_heading_;
  std::string started_;
  std::int64_t repeat_ = 0;  // Of runs that started in the same second.
  std::int64_t read_through_ = 0;
  std::int64_t resumed_through_ = 0;  // Problems up to this line were reported before.
};

}  // namespace

Host host() {
  return {
      .name = host_name,
      .title = "Aider",
      .version = 1,
      .tools = tools,
      .folders =
          [](const Environment& environment) {
            const std::string file = environment.folder("AIDER_CHAT_HISTORY_FILE", log_name);
            return file.empty() ? std::vector<std::string>() : std::vector{real_path(file)};
          },
      .is_log_name = [](std::string_view name) { return name == log_name; },
      .recognises =
          [](const std::string& path) {
            const std::string head = File::open_to_read(path).read_at(0, 256);
            return file_name(path) == log_name || trim(without_bom(head)).starts_with(heading);
          },
      .open = [](const std::string& path, const Cursor& cursor) -> std::unique_ptr<Reader> {
        return std::make_unique<History>(path, cursor);
      },
      .log_in_workspace = log_name,
  };
}

}  // namespace annals::hosts::aider
