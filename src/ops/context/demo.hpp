// The sample history, which is built into the program.
#pragma once

#include <span>
#include <string>

#include "base/embedded.hpp"
#include "base/os/environment.hpp"
#include "board/store.hpp"

namespace annals::ops {

// Generated from examples/demo/home.
[[nodiscard]] std::span<const EmbeddedFile> demo_files();

// The demo's own store: below the store that the user named, else in the temporary folder.
[[nodiscard]] std::string demo_folder(const std::string& named_store,
                                      const Environment& environment);

// Writes the sample logs below `folder`, and returns an environment whose home holds only them.
[[nodiscard]] Environment install_demo(const std::string& folder);

// The tasks and facts of the sample sessions, unless the board has some.
void install_demo_board(board::Store& store, const std::string& folder);

}  // namespace annals::ops
