#include "hosts/common/object_text.hpp"

#include <nlohmann/json.hpp>

namespace annals::hosts {

void ObjectText::add(std::string_view name, json::Value value) {
  if (!members_.empty()) members_ += ',';
  members_ += nlohmann::json(name).dump() + ':' + value.to_json();
}

json::Value ObjectText::parse(json::Parser& parser) const {
  return parser.parse('{' + members_ + '}').root;
}

}  // namespace annals::hosts
