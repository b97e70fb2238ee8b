// What a local session would put on the server, and digests by which to tell whether it is there.
#pragma once

#include <vector>

#include "history/store/sessions.hpp"
#include "team/copy_buffer.hpp"

namespace annals::team {

struct ListedBlock {
  history::BlockHeader header;
  Hash digest = 0;
  std::int64_t bytes = 0;
};

struct Manifest {
  history::Session session;
  Cells row;                 // From `key` to `first_prompt`.
  std::vector<Cells> usage;  // Each from `quarter_hour` on.
  std::vector<ListedBlock> blocks;
  Hash tokenizer = 0;
  Hash digest = 0;  // Of all of these.
};

[[nodiscard]] Hash block_digest(const history::BlockHeader& header, std::string_view body,
                                Hash tokenizer);
[[nodiscard]] Manifest manifest_of(history::Store& local, history::SessionId id, Hash tokenizer);

}  // namespace annals::team
