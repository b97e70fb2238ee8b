#include "base/error.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

namespace annals {

std::string_view name_of(ErrorCode code) {
  static constexpr std::array names{"usage",         "bad_input",   "not_found", "ambiguous",
                                    "refused",       "busy",        "read_only", "newer_format",
                                    "damaged",       "io",          "internal",  "conflict",
                                    "wrong_status",  "not_lead",    "blocked",   "evidence_missing",
                                    "stale_receipt", "page_changed"};
  static_assert(names.size() == static_cast<std::size_t>(ErrorCode::page_changed) + 1);
  return names.at(static_cast<std::size_t>(code));
}

Error::Error(ErrorCode code, const std::string& message, std::string hint)
    : std::runtime_error(message), code_(code), hint_(std::move(hint)) {}

Error system_error(std::string_view action, std::string_view path) {
  const int number = errno;
  return {number == ENOENT ? ErrorCode::not_found : ErrorCode::io,
          fmt::format("cannot {} {}: {}", action, path, std::generic_category().message(number))};
}

}  // namespace annals
