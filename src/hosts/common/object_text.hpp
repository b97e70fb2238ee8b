// Writes a JSON object member by member, for a host whose arguments must be mended before use.
#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"

namespace annals::hosts {

class ObjectText {
 public:
  void add(std::string_view name, json::Value value);
  [[nodiscard]] json::Value parse(json::Parser& parser) const;

 private:
  std::string members_;
};

}  // namespace annals::hosts
