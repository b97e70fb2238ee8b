#include "hosts/common/images.hpp"

#include <fmt/core.h>

#include "base/hash.hpp"
#include "hosts/common/content.hpp"

namespace annals::hosts {
namespace {

// Empty for a block that is no image.
std::string_view image_data_in(json::Value block) {
  if (const std::string_view url = block["image_url"].text(); !url.empty())
    return url.starts_with("data:") ? url.substr(url.find(',') + 1) : url;
  if (block["type"].text() == "image") return block["source"].or_else(block)["data"].text();
  const json::Value inlined = block["inlineData"];
  return inlined["mimeType"].text().starts_with("image/") ? inlined["data"].text() : "";
}

}  // namespace

void append_images(std::string& text, json::Value blocks) {
  for (const json::Value block : blocks.items()) {
    if (const std::string_view data = image_data_in(block); !data.empty())
      append_line(text, fmt::format("[image {:08x}]", static_cast<std::uint32_t>(hash_text(data))));
    append_images(text, block["functionResponse"]["parts"]);
  }
}

}  // namespace annals::hosts
