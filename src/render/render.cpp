#include "render/render.hpp"

#include "base/text.hpp"

namespace annals::render {

Page page_for(const api::Result& result, const Style& style, redact::Destination destination,
              std::size_t max_characters) {
  Page page = std::visit([&style](const auto& typed) { return page_of(typed, style); }, result);
  if (destination != redact::Destination::model || !api::holds_stored_text(result) ||
      page.result.empty())
    return page;
  page.result = redact::escape_for(trim(page.result), destination, max_characters) + "\n";
  return page;
}

}  // namespace annals::render
