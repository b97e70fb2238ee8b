// The result of `annals profile prefix`, which a profile's page shows too.
#pragma once

#include <string>
#include <vector>

#include "ops/context/context.hpp"
#include "ops/output/json.hpp"
#include "ops/output/text.hpp"
#include "profile/prefix.hpp"

namespace annals::ops {

struct PrefixAnswer {
  std::string session;
  std::vector<profile::Family> families;
  bool wants_markdown = false;

  static constexpr bool stays_whole = true;
};

[[nodiscard]] PrefixAnswer prefix_of_run(Context& context, const std::string& name);

[[nodiscard]] Json cache_json(const profile::CacheUse& use);
[[nodiscard]] Json to_json(const PrefixAnswer& answer);
[[nodiscard]] TextOutput to_text(const PrefixAnswer& answer, const Style& style);

}  // namespace annals::ops
