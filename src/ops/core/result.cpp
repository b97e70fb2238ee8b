#include "ops/core/result.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "ops/output/json.hpp"
#include "ops/output/text.hpp"
#include "redact/output.hpp"

namespace annals::ops {

std::string serialise(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string with_notices(std::string object, const std::vector<std::string>& notices) {
  if (notices.empty()) return object;
  object.back() = ',';
  return object + serialise({{"notices", notices}}).substr(1);
}

std::string error_json(const Error& error) {
  return serialise(
      {{"error",
        {{"code", name_of(error.code())}, {"message", error.what()}, {"hint", error.hint()}}}});
}

TextOutput Result::text(const Style& style, redact::Destination destination,
                        std::size_t max_characters) const {
  TextOutput output = answer_->text(style);
  if (destination != redact::Destination::model || !is_fenced_ || output.result.empty())
    return output;
  // A size that the frontend sets is a hard limit, and holds for every result.
  if (max_characters == 0 && stays_whole_) max_characters = SIZE_MAX;
  output.result = redact::escape_for(trim(output.result), destination, max_characters) + "\n";
  return output;
}

}  // namespace annals::ops
