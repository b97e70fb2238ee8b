#include "answers/activity.hpp"

#include <utility>
#include "answers/file_names.hpp"
#include "base/text.hpp"
#include "graph/storage/backend.hpp"
#include "history/index/error_text.hpp"

namespace annals::answers {
namespace {

constexpr std::size_t blocks_a_step = 512;

class Survey {
 public:
  explicit Survey(const std::vector<history::Session>& sessions) : sessions_(&sessions) {}

  // Blocks must come by session, and in order. A failed result's text is only its main error line.
  void add(std::size_t session, const history::BlockHeader& block,
           const std::vector<history::Entry>& entries) {
    if (std::exchange(session_, session) != session) {
      open_calls_.clear();
      prompt_.reset();
    }
    for (std::size_t slot = 0; slot < entries.size(); ++slot) {
      const Event& event = entries[slot].event;
      if (entries[slot].is_replay) continue;
      const Activity::Step step{session, block.id, slot, block.seq_at(slot), event.time};
      if (event.kind == EventKind::prompt) {
        prompt_ = activity.prompts.size();
        activity.prompts.push_back(step);
      }
      if (event.kind == EventKind::tool_call) add_call(step, event);
      if (event.kind == EventKind::tool_result) add_result(event);
    }
  }

  Activity activity;

 private:
  void add_call(Activity::Step step, const Event& call) {
    const std::size_t place = open_calls_[call.call_id] = activity.calls.size();
    step.tool = activity.tools.place_of(call.tool, call.tool);
    activity.calls.push_back(step);
    if (prompt_) activity.led_to.emplace_back(*prompt_, place);
    if (const std::string command(trim(call.command)); !command.empty())
      activity.ran.emplace_back(place, activity.commands.place_of(command, command));
  }

  void add_result(const Event& result) {
    const auto open = open_calls_.extract(result.call_id);
    if (!open) return;
    activity.calls[open.mapped()].failed = result.failed;
    if (result.failed) {
      const history::ErrorLine error = history::main_error_in(result.text);
      if (!error.words.empty())
        activity.failed_with.emplace_back(
            open.mapped(), activity.errors.place_of(join(error.words, " "), error.text));
      return;
    }
    for (const auto& [paths, edges] : {std::pair(&result.files_read, &activity.read),
                                       {&result.files_edited, &activity.edited}}) {
      for (const std::string& logged : *paths) {
        const std::string path = names_.of(logged, (*sessions_)[session_]);
        edges->emplace_back(open.mapped(), activity.files.place_of(path, path));
      }
    }
  }

  const std::vector<history::Session>* sessions_;
  FileNames names_;
  std::size_t session_ = 0;
  std::optional<std::size_t> prompt_;
  std::unordered_map<std::string, std::size_t> open_calls_;
};

// Without their texts, apart from a failure's main error.
std::vector<history::Entry> outlines_in(const history::UnpackedBlock& block) {
  std::vector<history::Entry> entries = block.details();
  for (std::size_t slot = 0; slot < entries.size(); ++slot) {
    if (entries[slot].event.failed)
      entries[slot].event.text = history::main_error_in(block.texts()[slot]).text;
  }
  return entries;
}

}  // namespace

std::size_t Names::place_of(const std::string& key, const std::string& text) {
  const auto [known, is_new] = places.try_emplace(key, texts.size());
  if (is_new) texts.push_back(text);
  return known->second;
}

Activity survey_activity(history::Store& store, const std::vector<history::Session>& sessions,
                         const Stop& stop) {
  std::vector<std::pair<std::size_t, history::BlockHeader>> blocks;
  for (std::size_t session = 0; session < sessions.size(); ++session) {
    for (history::BlockHeader& block : history::blocks_of(store, sessions[session].id))
      blocks.emplace_back(session, std::move(block));
  }
  Survey survey(sessions);
  // Each step unpacks in parallel and then adds in order, which bounds the memory in use.
  for (std::size_t start = 0; start < blocks.size(); start += blocks_a_step) {
    std::vector<history::BlockId> ids;
    for (std::size_t at = start; at < std::min(blocks.size(), start + blocks_a_step); ++at)
      ids.push_back(blocks[at].second.id);
    std::vector<std::vector<history::Entry>> entries(ids.size());
    const auto visit = [&](std::size_t index, const history::UnpackedBlock& block,
                           std::size_t /*thread*/) {
      entries[index] = outlines_in(block);
      return true;
    };
    if (history::visit_blocks(store, ids, stop, visit) < ids.size()) throw graph::query_stopped();
    for (std::size_t at = 0; at < ids.size(); ++at)
      survey.add(blocks[start + at].first, blocks[start + at].second, entries[at]);
  }
  return std::move(survey.activity);
}

}  // namespace annals::answers
