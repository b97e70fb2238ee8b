#include "ops/output/json.hpp"

#include "redact/output.hpp"

namespace annals::ops {

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json or_null(const std::optional<std::int64_t>& number) { return number ? Json(*number) : Json(); }
Json id_or_null(std::int64_t id) { return id != 0 ? Json(id) : Json(); }

Json time_json(Time time) { return time == 0 ? Json() : Json(format_time(time)); }

std::string stored(std::string_view text, std::size_t max_characters) {
  return redact::escape_for(text, redact::Destination::program, max_characters);
}

}  // namespace annals::ops
