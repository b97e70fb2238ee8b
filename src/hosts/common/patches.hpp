// The formats in which models write changes to files, as typed edits.
// Each function takes the range of the event's text that holds the patch.
#pragma once

#include <string>

#include "events/event.hpp"

namespace annals::hosts {

// "*** Begin Patch", as apply_patch takes it. Each hunk is one edit.
void add_patch_edits(TextRange patch, Event& call);

// "<<<<<<< SEARCH", "=======" and ">>>>>>> REPLACE", also with dashes and pluses for the arrows.
void add_search_replace_edits(const std::string& path, TextRange blocks, Event& call);

// The line of a patch that begins a file's change, by the kind of change as hosts call it.
[[nodiscard]] std::string patch_heading(std::string_view kind, std::string_view path);

}  // namespace annals::hosts
