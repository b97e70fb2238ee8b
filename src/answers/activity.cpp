#include "answers/activity.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "answers/file_names.hpp"
#include "graph/storage/backend.hpp"

namespace annals::answers {
namespace {

// Less than a call and its result usually take of their block's steps.
constexpr std::size_t packed_bytes_a_call = 32;

class Survey {
 public:
  explicit Survey(Activity& activity) : activity_(&activity) {}

  // Blocks must come by session, and in order.
  void add(const history::StepsOfBlock& block) {
    if (std::exchange(session_, block.session) != block.session) {
      open_calls_.clear();
      prompt_.reset();
    }
    history::for_each_step(block.packed, [&](const history::BlockStep& found) {
      const Activity::Step step{.block = block.block,
                                .seq = block.first_seq + found.events_before,
                                .time = found.time,
                                .session = static_cast<std::uint32_t>(block.session),
                                .slot = static_cast<std::uint16_t>(found.slot)};
      if (found.kind == EventKind::prompt) {
        prompt_ = activity_->prompts.size();
        activity_->prompts.push_back(step);
      }
      if (found.kind == EventKind::tool_call) add_call(step, found);
      if (found.kind == EventKind::tool_result) add_result(found);
    });
  }

 private:
  struct OpenCall {
    std::uint32_t id = 0;
    std::size_t place = 0;
  };

  void add_call(Activity::Step step, const history::BlockStep& call) {
    const std::size_t place = activity_->calls.size();
    // A tool is often called several times in a row.
    const std::vector<std::string_view>& tools = activity_->tools.texts;
    if (tools.empty() || tools[tool_] != call.tool)
      tool_ = activity_->tools.place_of(call.tool, call.tool);
    step.tool = static_cast<std::uint32_t>(tool_);
    activity_->calls.push_back(step);
    if (prompt_) activity_->led_to.emplace_back(*prompt_, place);
    if (!call.command.empty()) activity_->runs.emplace_back(place, call.command);
    if (call.has_result) {
      add_outcome(place, call);
    } else {
      open_calls_.push_back({.id = call.call, .place = place});
    }
  }

  void add_result(const history::BlockStep& result) {
    // Most answer one of the latest calls.
    const auto open =
        std::ranges::find(open_calls_.rbegin(), open_calls_.rend(), result.call, &OpenCall::id);
    if (open == open_calls_.rend()) return;
    add_outcome(open->place, result);
    open_calls_.erase(std::next(open).base());
  }

  void add_outcome(std::size_t call, const history::BlockStep& result) {
    activity_->calls[call].failed = result.failed;
    if (!result.error_words.empty())
      activity_->failed_with.emplace_back(
          call, activity_->errors.place_of(result.error_words, result.error));
    for (const std::string_view path : result.files_read)
      activity_->file_uses.push_back({.call = call, .path = path});
    for (const std::string_view path : result.files_edited)
      activity_->file_uses.push_back({.call = call, .path = path, .is_edit = true});
  }

  Activity* activity_;
  std::size_t session_ = 0;
  std::optional<std::size_t> prompt_;
  std::size_t tool_ = 0;
  std::vector<OpenCall> open_calls_;
};

}  // namespace

std::size_t Names::place_of(std::string_view key, std::string_view text) {
  const auto [known, is_new] = places.try_emplace(key, texts.size());
  if (is_new) texts.push_back(text);
  return known->second;
}

Activity survey_activity(history::Store& store, const std::vector<history::SessionId>& sessions,
                         const Stop& stop) {
  std::optional<std::vector<history::StepsOfBlock>> blocks =
      history::load_steps(store, sessions, stop);
  if (!blocks) throw graph::query_stopped();
  Activity activity{.blocks = std::move(*blocks)};
  // Growing these lists would take as long as filling them.
  std::size_t calls = 0;
  for (const history::StepsOfBlock& block : activity.blocks)
    calls += block.packed.size() / packed_bytes_a_call;
  activity.calls.reserve(calls);
  activity.led_to.reserve(calls);
  activity.runs.reserve(calls);
  activity.file_uses.reserve(calls);

  Survey survey(activity);
  for (const history::StepsOfBlock& block : activity.blocks) survey.add(block);
  return activity;
}

Commands commands_in(const Activity& activity) {
  Commands commands;
  commands.names.places.reserve(activity.runs.size());
  commands.ran.reserve(activity.runs.size());
  for (const auto& [call, text] : activity.runs)
    commands.ran.emplace_back(call, commands.names.place_of(text, text));
  return commands;
}

UsedFiles::UsedFiles(const Activity& activity, const std::vector<history::Session>& sessions) {
  // Sessions that ran in one folder mean the same file by a path, so it is worked out once.
  using Places = std::unordered_map<std::string_view, std::size_t>;
  std::map<std::pair<std::string_view, std::string_view>, Places> by_folder;
  std::vector<Places*> by_session;
  by_session.reserve(sessions.size());
  for (const history::Session& session : sessions)
    by_session.push_back(&by_folder[{session.info.cwd, session.root}]);

  FileNames namer;
  for (const Activity::FileUse& use : activity.file_uses) {
    const std::size_t session = activity.calls[use.call].session;
    const auto [known, is_new] = by_session[session]->try_emplace(use.path);
    if (is_new) known->second = place_of(namer.of(std::string(use.path), sessions[session]));
    (use.is_edit ? edited : read).emplace_back(use.call, known->second);
  }
}

std::size_t UsedFiles::place_of(std::string path) {
  if (const auto known = names_.places.find(path); known != names_.places.end())
    return known->second;
  const std::string& kept = paths_.emplace_back(std::move(path));
  return names_.place_of(kept, kept);
}

}  // namespace annals::answers
