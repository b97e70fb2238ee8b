// The prompts, calls and results of each block without their texts, so that a question about files,
// commands or errors unpacks no block. They are written and deleted with their block, and so hold
// nothing that it does not.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "history/store/block_table.hpp"

namespace annals::history {

// A call and its result are one step, if one block has both. Its texts point into the packed steps.
struct BlockStep {
  EventKind kind = EventKind::prompt;
  std::size_t slot = 0;
  std::int64_t events_before = 0;  // In its block.
  Time time = 0;                   // Of a prompt or a call.
  bool has_result = false;
  std::uint32_t call = 0;  // If they are apart, a hash of the id that a call and its result share.

  // Of a call.
  std::string_view tool;
  std::string_view command;

  // If it has a result.
  bool failed = false;
  std::string_view error;        // The line that says best what went wrong, if one does.
  std::string_view error_words;  // Equal for errors that differ only in paths and numbers.
  std::vector<std::string_view> files_read;
  std::vector<std::string_view> files_edited;
};

// Replays are left out. Only the text of a failed result is read.
[[nodiscard]] std::string pack_steps(std::span<const Entry> entries);
void for_each_step(std::string_view packed, const std::function<void(const BlockStep&)>& visit);

struct StepsOfBlock {
  std::size_t session = 0;  // An index into the sessions that were asked for.
  BlockId block = 0;
  std::int64_t first_seq = 0;
  std::string packed;
};

// By session, and in order. Where they are missing, outdated or damaged, and on a server, the block
// is read. Nothing if `stop` comes first.
[[nodiscard]] std::optional<std::vector<StepsOfBlock>> load_steps(
    Store& store, const std::vector<SessionId>& sessions, const Stop& stop);

// Call it in the transaction that writes the block.
void save_steps(Store& store, BlockId block, std::string_view packed);

}  // namespace annals::history
