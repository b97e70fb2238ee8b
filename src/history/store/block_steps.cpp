// A block's steps are not compressed, as a query reads those of every block:
//
//   checksum | count of texts | each distinct text | steps
//
//   prompt:   slot | events before | kind | time since the step before
//   call:     the same | tool | command | 1 and the outcome, or 0 and the call's hash
//   result:   slot | events before | kind | the call's hash | outcome
//   outcome:  failed | error and its words, or files read and files edited
//
// A step names a text by its place among the distinct ones.
#include "history/store/block_steps.hpp"

#include <map>
#include <utility>

#include "base/bytes.hpp"
#include "base/checksum.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "history/index/error_text.hpp"
#include "hosts/common/content.hpp"

namespace annals::history {
namespace {

// Raise it with conclusions_version, which has the steps written anew, when a block would give
// other steps than before. That includes a change to main_error_in().
constexpr std::uint64_t steps_version = 1;

class StepWriter {
 public:
  // `result` is that of a call, if the block has it.
  void add(const Event& event, const Event* result, std::size_t slot, std::uint64_t events_before) {
    steps_.count(slot);
    steps_.count(events_before);
    steps_.count(static_cast<std::uint64_t>(event.kind));
    if (event.kind != EventKind::tool_result)
      steps_.number(event.time - std::exchange(time_, event.time));
    if (event.kind == EventKind::prompt) return;
    if (event.kind == EventKind::tool_call) {
      add_text(event.tool);
      add_text(trim(event.command));
      steps_.count(result != nullptr ? 1 : 0);
    }
    if (result == nullptr) steps_.count(static_cast<std::uint32_t>(hash_text(event.call_id)));
    if (result != nullptr) add_outcome(*result);
    if (event.kind == EventKind::tool_result) add_outcome(event);
  }

  std::string finish() {
    ByteWriter body;
    body.texts(texts_);
    body.raw(steps_.bytes());
    return with_checksum(body.bytes());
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
      // A person's refusal is no error. The line is judged again on its own, so that its words do
      // not depend on its neighbours.
      const ErrorLine error = hosts::was_declined(result)
                                  ? ErrorLine()
                                  : main_error_in(main_error_in(result.text).text);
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

class StepReader {
 public:
  explicit StepReader(std::string_view body) : rest_(body), texts_(count()) {
    for (std::string_view& text : texts_) {
      const std::size_t size = count();
      text = rest_.substr(0, size);
      rest_.remove_prefix(text.size());
    }
  }

  // False at the end.
  bool next(BlockStep& step) {
    if (rest_.empty()) return false;
    step.slot = count();
    step.events_before = static_cast<std::int64_t>(count());
    step.kind = static_cast<EventKind>(count());
    step.has_result = step.kind == EventKind::tool_result;
    if (!step.has_result) step.time += number();
    if (step.kind == EventKind::prompt) return true;
    if (step.kind == EventKind::tool_call) {
      step.tool = text();
      step.command = text();
      step.has_result = count() != 0;
    }
    if (step.kind == EventKind::tool_result || !step.has_result)
      step.call = static_cast<std::uint32_t>(count());
    if (step.has_result) read_outcome(step);
    return true;
  }

 private:
  // Nearly all are one byte, which is not worth a call.
  std::uint64_t count() {
    if (!rest_.empty() && is_ascii(rest_.front())) {
      const auto value = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      return value;
    }
    ByteReader in(rest_);
    const std::uint64_t value = in.count();
    rest_ = in.rest();
    return value;
  }

  std::int64_t number() {
    ByteReader in(rest_);
    const std::int64_t value = in.number();
    rest_ = in.rest();
    return value;
  }

  std::string_view text() { return texts_.at(count()); }

  void read_outcome(BlockStep& step) {
    step.failed = count() != 0;
    step.error = step.failed ? text() : "";
    step.error_words = step.failed ? text() : "";
    for (auto* paths : {&step.files_read, &step.files_edited}) {
      paths->resize(step.failed ? 0 : count());
      for (std::string_view& path : *paths) path = text();
    }
  }

  std::string_view rest_;
  std::vector<std::string_view> texts_;
};

// By slot: of a call its result, and of that result the call. A result answers the latest open
// call.
std::vector<const Event*> partners_in(std::span<const Entry> entries) {
  std::vector<const Event*> partners(entries.size());
  for (std::size_t slot = 0; slot < entries.size(); ++slot) {
    const Event& result = entries[slot].event;
    if (result.kind != EventKind::tool_result || entries[slot].is_replay) continue;
    for (std::size_t before = slot; before-- > 0 && partners[slot] == nullptr;) {
      const Entry& call = entries[before];
      if (call.event.kind != EventKind::tool_call || call.is_replay ||
          partners[before] != nullptr || call.event.call_id != result.call_id)
        continue;
      partners[before] = &result;
      partners[slot] = &call.event;
    }
  }
  return partners;
}

std::vector<StepsOfBlock> stored_steps(Store& store, const std::vector<SessionId>& sessions) {
  store.tune_for(Job::scan);
  std::vector<StepsOfBlock> all;
  for (std::size_t at = 0; at < sessions.size(); ++at) {
    for (db::Rows rows = store.db().query(
             "SELECT b.id, first_seq, body FROM blocks b LEFT JOIN block_steps s "
             "ON s.id = b.id AND version = ? WHERE session = ? ORDER BY first_position",
             steps_version, sessions[at]);
         rows.next();)
      all.push_back({.session = at,
                     .block = rows.integer(0),
                     .first_seq = rows.integer(1),
                     .packed = rows.text(2)});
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
  const std::vector<const Event*> partners = partners_in(entries);
  std::uint64_t events = 0;
  for (std::size_t slot = 0; slot < entries.size(); ++slot) {
    const Entry& entry = entries[slot];
    const EventKind kind = entry.event.kind;
    const bool is_step = kind == EventKind::prompt || kind == EventKind::tool_call ||
                         (kind == EventKind::tool_result && partners[slot] == nullptr);
    if (is_step && !entry.is_replay) writer.add(entry.event, partners[slot], slot, events);
    if (entry.is_numbered()) ++events;
  }
  return writer.finish();
}

void for_each_step(std::string_view packed, const std::function<void(const BlockStep&)>& visit) {
  StepReader reader(packed.substr(checksum_bytes));
  for (BlockStep step; reader.next(step);) visit(step);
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
    if (checked_body(steps.packed)) continue;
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
