// The flags that every operation takes.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ops/core/parameter.hpp"

namespace annals::ops {

struct CommonArguments {
  bool json = false;
  std::optional<std::string> workspace;
  bool all_workspaces = false;
  std::optional<std::string> store;
  std::optional<std::string> db;
  std::optional<std::string> actor;
  bool demo = false;
  std::optional<Duration> timeout;
  std::optional<std::string> timezone;
  bool for_model = false;
  bool no_pager = false;
  bool yes = false;
  bool help = false;
  bool version = false;
};

[[nodiscard]] std::span<const Parameter> common_parameters();
[[nodiscard]] CommonArguments common_arguments_in(const RawArguments& raw);

// Whether an HTTP request may set this common parameter. The others would choose another store,
// or stand in for a person's consent.
[[nodiscard]] bool is_common_over_http(std::string_view name);

}  // namespace annals::ops
