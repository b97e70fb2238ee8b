// Makes a sound history from what is readable of a damaged one.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "history/store/sessions.hpp"

namespace annals::history {

struct Loss {
  Hash key = 0;
  WorkspaceId workspace = 0;
  std::string id;  // The host's.
  std::string title;
  std::int64_t events_lost = 0;
  bool is_whole = false;  // Nothing of the session is left, so the new store does not have it.
};

struct Salvaged {
  std::vector<Loss> sessions;
  std::vector<std::string> other_losses;  // The damaged tables, and what was done about them.
};

// Writes history.db into the folder `to`. A lost event leaves a notice in its place, so the others
// keep their numbers, and an import puts it back if its log is still there.
[[nodiscard]] Salvaged salvage_history(const std::string& from, const std::string& to,
                                       const Config& config);

// Drops those of `losses` that an import has made good since.
void drop_restored(Store& store, std::vector<Loss>& losses);

}  // namespace annals::history
