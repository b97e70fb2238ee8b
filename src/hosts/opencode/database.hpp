// OpenCode's SQLite database. It is opened read-only, and only its session tables are queried:
// others hold credentials.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "hosts/common/reader.hpp"

namespace annals::hosts::opencode {

// Reads the sessions whose rows changed since `cursor`. `host` is OpenCode or a fork of it.
[[nodiscard]] std::unique_ptr<Reader> open_database(std::string_view host, const std::string& path,
                                                    const Cursor& cursor);

[[nodiscard]] bool is_database(const std::string& path);
[[nodiscard]] bool database_holds(const std::string& path, std::string_view session);

}  // namespace annals::hosts::opencode
