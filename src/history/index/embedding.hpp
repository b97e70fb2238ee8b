// Embeds what has no vectors yet, the newest session first. Each step commits, so it can be stopped
// at any time, and it holds no lock that an import or a search needs while the model runs.
#pragma once

#include "history/index/vectors.hpp"

namespace annals::history {

// The pieces of an entry that are worth a vector: the start of what was asked, and of what was
// concluded. Tools' output is left to the word index.
[[nodiscard]] std::vector<TextRange> passages_of(const Entry& entry);

struct EmbeddingRequest {
  // It takes one core, and leaves the work to a process that is already at it.
  bool is_in_background = false;
  Stop stop;
  std::function<void(std::int64_t done, std::int64_t in_all)> on_progress;  // May be empty.
};

// Returns the number of passages. Throws if the model is missing or damaged.
std::int64_t embed_what_is_due(Store& store, const EmbeddingRequest& request);

// Keeps other processes from embedding while the file is open. Empty if `stop` came first.
[[nodiscard]] std::optional<File> lock_for_embedding(const std::string& store_folder,
                                                     const Stop& stop);

}  // namespace annals::history
