// VS Code's log of changes to one JSON document. It is replaced by a single line now and then, so
// it is always replayed whole.
#pragma once

#include <string>

#include "base/os/files.hpp"
#include "hosts/common/transcript.hpp"

namespace annals::hosts::vscode {

// The document after the last change. A line that cannot be applied is reported and passed over.
[[nodiscard]] std::string replay_changes(const File& log, Transcript& transcript);

}  // namespace annals::hosts::vscode
