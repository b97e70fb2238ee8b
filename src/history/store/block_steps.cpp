// A block's steps are not compressed, as a query reads those of every block:
//
//   checksum | count of texts | each distinct text | steps
//
//   prompt:  slot | events before | kind | time since the step before
//   call:    the same | call | tool | command
//   result:  slot | events before | kind | call | failed | error and its words, or files
//
// A step names a text by its place among the distinct ones.
#include "history/store/block_steps.hpp"

#include <map>
#include <utility>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "history/index/error_text.hpp"

namespace annals::history {
namespace {

// Raise it with conclusions_version, which has the steps written anew, when a block would give
// other steps than before. That includes a change to main_error_in().
constexpr std::uint64_t steps_version = 1;
constexpr std::size_t steps_checksum_bytes = 8;

class StepWriter {
 public:
  void add(const Event& event, std::size_t slot, std::uint64_t events_before) {
    steps_.count(slot);
    steps_.count(events_before);
    steps_.count(static_cast<std::uint64_t>(event.kind));
    if (event.kind != EventKind::tool_result)
      steps_.number(event.time - std::exchange(time_, event.time));
    if (event.kind == EventKind::prompt) return;
    steps_.count(static_cast<std::uint32_t>(hash_text(event.call_id)));
    if (event.kind == EventKind::tool_result) {
      add_outcome(event);
      return;
    }
    add_text(event.tool);
    add_text(trim(event.command));
  }

  std::string finish() {
    ByteWriter body;
    body.texts(texts_);
    body.raw(steps_.bytes());
    ByteWriter whole;
    whole.hash(hash_text(body.bytes()));
    whole.raw(body.bytes());
    return std::move(whole.bytes());
  }

 private:
  void add_text(std::string_view text) {
    const auto place = static_cast<std::size_t>(std::ranges::find(texts_, text) - texts_.begin());
    if (place == texts_.size()) texts_.emplace_back(text);
    steps_.count(place);
  }

  void add_outcome(const Event& result) {
    steps_.count(result.failed ? 1 : 0);
    if (result.failed) {
      // The line is judged again on its own, so that its words do not depend on its neighbours.
      const ErrorLine error = main_error_in(main_error_in(result.text).text);
      add_text(error.words.empty() ? "" : error.text);
      add_text(join(error.words, " "));
      return;
    }
    for (const auto* paths : {&result.files_read, &result.files_edited}) {
      steps_.count(paths->size());
      for (const std::string& path : *paths) add_text(path);
    }
  }

  ByteWriter steps_;
  std::vector<std::string> texts_;
  Time time_ = 0;
};

void read_outcome(ByteReader& in, const std::vector<std::string_view>& texts, BlockStep& step) {
  step.failed = in.count() != 0;
  step.error = step.failed ? texts.at(in.count()) : "";
  step.error_words = step.failed ? texts.at(in.count()) : "";
  for (auto* paths : {&step.files_read, &step.files_edited}) {
    paths->resize(step.failed ? 0 : in.count());
    for (std::string_view& path : *paths) path = texts.at(in.count());
  }
}

bool are_sound_steps(std::string_view packed) {
  if (packed.size() <= steps_checksum_bytes) return false;
  ByteReader in(packed);
  const Hash checksum = in.hash();
  return checksum == hash_text(in.rest());
}

std::vector<StepsOfBlock> stored_steps(Store& store, const std::vector<SessionId>& sessions) {
  std::vector<StepsOfBlock> all;
  for (std::size_t at = 0; at < sessions.size(); ++at) {
    for (db::Rows rows = store.db().query(
             "SELECT b.id, first_seq, body FROM blocks b LEFT JOIN block_steps s "
             "ON s.id = b.id AND version = ? WHERE session = ? ORDER BY first_position",
             steps_version, sessions[at]);
         rows.next();)
      all.push_back({at, rows.integer(0), rows.integer(1), rows.text(2)});
  }
  return all;
}

std::vector<StepsOfBlock> blocks_without_steps(Store& store,
                                               const std::vector<SessionId>& sessions) {
  std::map<SessionId, std::vector<BlockHeader>> headers = blocks_of_each(store, sessions);
  std::vector<StepsOfBlock> all;
  for (std::size_t at = 0; at < sessions.size(); ++at) {
    for (const BlockHeader& header : headers[sessions[at]])
      all.push_back({.session = at, .block = header.id, .first_seq = header.first_seq});
  }
  return all;
}

std::string steps_in(const UnpackedBlock& block) {
  std::vector<Entry> entries = block.details();
  for (std::size_t slot = 0; slot < entries.size(); ++slot) {
    if (entries[slot].event.failed) entries[slot].event.text = block.texts()[slot];
  }
  return pack_steps(entries);
}

}  // namespace

std::string pack_steps(std::span<const Entry> entries) {
  StepWriter writer;
  std::uint64_t events = 0;
  for (std::size_t slot = 0; slot < entries.size(); ++slot) {
    const Entry& entry = entries[slot];
    const EventKind kind = entry.event.kind;
    const bool is_step =
        kind == EventKind::prompt || kind == EventKind::tool_call || kind == EventKind::tool_result;
    if (is_step && !entry.is_replay) writer.add(entry.event, slot, events);
    if (entry.is_numbered()) ++events;
  }
  return writer.finish();
}

void for_each_step(std::string_view packed, const std::function<void(const BlockStep&)>& visit) {
  ByteReader in(packed.substr(steps_checksum_bytes));
  std::vector<std::string_view> texts(in.count());
  for (std::string_view& text : texts) text = in.text();
  BlockStep step;
  while (!in.rest().empty()) {
    step.slot = in.count();
    step.events_before = static_cast<std::int64_t>(in.count());
    step.kind = static_cast<EventKind>(in.count());
    if (step.kind != EventKind::tool_result) step.time += in.number();
    if (step.kind != EventKind::prompt) step.call = static_cast<std::uint32_t>(in.count());
    if (step.kind == EventKind::tool_result) read_outcome(in, texts, step);
    if (step.kind == EventKind::tool_call) {
      step.tool = texts.at(in.count());
      step.command = texts.at(in.count());
    }
    visit(step);
  }
}

std::optional<std::vector<StepsOfBlock>> load_steps(Store& store,
                                                    const std::vector<SessionId>& sessions,
                                                    const Stop& stop) {
  std::vector<StepsOfBlock> all = store.db().server() != nullptr
                                      ? blocks_without_steps(store, sessions)
                                      : stored_steps(store, sessions);
  std::vector<BlockId> ids;
  std::vector<std::string*> wanting;
  for (StepsOfBlock& steps : all) {
    if (are_sound_steps(steps.packed)) continue;
    ids.push_back(steps.block);
    wanting.push_back(&steps.packed);
  }
  const auto fill = [&](std::size_t index, const UnpackedBlock& block, std::size_t /*thread*/) {
    *wanting[index] = steps_in(block);
    return true;
  };
  if (!ids.empty() && visit_blocks(store, ids, stop, fill) < ids.size()) return std::nullopt;
  return all;
}

void save_steps(Store& store, BlockId block, std::string_view packed) {
  store.db().execute("INSERT OR REPLACE INTO block_steps VALUES (?, ?, ?)", block, steps_version,
                     db::Blob{packed});
}

}  // namespace annals::history
