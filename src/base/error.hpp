// The one exception type. Each frontend catches it once and renders it.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace annals {

enum class ErrorCode : std::uint8_t {
  usage,      // The request itself is malformed.
  bad_input,  // A value, a pattern or a file's content.
  not_found,
  ambiguous,
  refused,  // Needs a confirmation that was not given.
  busy,
  read_only,
  newer_format,
  damaged,
  io,
  internal,
  // The board's refusals.
  conflict,
  wrong_status,
  not_lead,
  blocked,
  evidence_missing,
  stale_receipt,
  page_changed,
};

[[nodiscard]] std::string_view name_of(ErrorCode code);

class Error : public std::runtime_error {
 public:
  // `message` names the cause, `hint` the next step.
  Error(ErrorCode code, const std::string& message, std::string hint = {});

  [[nodiscard]] ErrorCode code() const { return code_; }
  [[nodiscard]] const std::string& hint() const { return hint_; }

 private:
  ErrorCode code_;
  std::string hint_;
};

// "cannot ACTION PATH: " and the reason in errno.
[[nodiscard]] Error system_error(std::string_view action, std::string_view path);

}  // namespace annals
