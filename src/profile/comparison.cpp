#include "profile/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace annals::profile {
namespace {

using Sides = std::array<std::vector<Profile>, 2>;

bool has_completed(const Profile& profile) { return profile.ending.status == Status::completed; }

// A setting's values among each side's completed runs, or among all its runs if none completed.
Difference values_of(const Sides& sides, const std::string& setting) {
  Difference found{setting};
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const bool has_any = std::ranges::any_of(sides.at(side), has_completed);
    std::set<std::string> values;
    for (const Profile& profile : sides.at(side)) {
      if (has_completed(profile) || !has_any)
        values.insert(profile.settings.contains(setting) ? profile.settings.at(setting) : "");
    }
    found.values.at(side) = {values.begin(), values.end()};
  }
  return found;
}

void compare_settings(const Sides& sides, const std::string& varying, Comparison& comparison) {
  std::set<std::string> names(usual_settings.begin(), usual_settings.end());
  for (const std::vector<Profile>& side : sides) {
    for (const Profile& profile : side) {
      for (const auto& [name, value] : profile.settings) names.insert(name);
    }
  }
  const auto is_varied = [&](std::string name) {
    std::ranges::replace(name, '-', '_');
    return to_lower(name) == varying;
  };
  if (!varying.empty() && std::ranges::none_of(names, is_varied))
    throw Error(ErrorCode::usage, fmt::format("these runs have no setting \"{}\"", varying),
                "--varying takes " + join({names.begin(), names.end()}, ", "));
  for (const std::string& name : names) {
    Difference found = values_of(sides, name);
    const auto& [ours, theirs] = found.values;
    if (is_varied(name)) {
      if (std::ranges::find_first_of(ours, theirs) != ours.end())
        comparison.doubts.push_back(name + " is not known to differ between the sides");
      comparison.varied = std::move(found);
    } else if (ours != theirs || ours.size() > 1) {
      comparison.doubts.push_back(name + " differs too");
      comparison.differences.push_back(std::move(found));
    } else if (ours.front().empty()) {
      comparison.unknown_settings.push_back(name);
    }
  }
}

Measure measured(const Sides& sides, std::string_view name,
                 std::optional<std::int64_t> (*value_of)(const Profile&)) {
  Measure measure{name};
  for (std::size_t side = 0; side < sides.size(); ++side) {
    std::vector<double> values;
    for (const Profile& profile : sides.at(side)) {
      if (const std::optional<std::int64_t> value = value_of(profile);
          value && has_completed(profile))
        values.push_back(static_cast<double>(*value));
    }
    if (!values.empty()) measure.medians.at(side) = median_of(values);
  }
  return measure;
}

std::optional<std::int64_t> in_ms(std::optional<std::int64_t> ns) {
  return ns ? std::optional(*ns / ns_a_ms) : std::nullopt;
}

}  // namespace

std::string_view name_of(Judgement judgement) {
  constexpr std::array names{"timing", "varied_setting", "model"};
  return names.at(static_cast<std::size_t>(judgement));
}

Comparison compare(const Sides& sides, std::string varying) {
  std::ranges::replace_if(varying, [](char c) { return c == '-' || c == ' '; }, '_');
  Comparison comparison;
  compare_settings(sides, to_lower(varying), comparison);
  std::map<std::string, FailureClass> classes;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    comparison.runs.at(side) = std::ssize(sides.at(side));
    comparison.completed.at(side) = std::ranges::count_if(sides.at(side), has_completed);
    if (comparison.completed.at(side) < 2)
      comparison.doubts.push_back(
          fmt::format("side {} has {}", side == 0 ? 'A' : 'B',
                      counted(comparison.completed.at(side), "completed run")));
    for (const Profile& profile : sides.at(side)) {
      if (has_completed(profile)) continue;
      classes.try_emplace(profile.ending.failure, FailureClass{profile.ending.failure})
          .first->second.runs.at(side)
          .push_back(profile.session.id);
    }
  }
  for (auto& [name, failure] : classes) {
    if (comparison.judgement != Judgement::varied_setting)
      comparison.judgement = failure.points_at();
    comparison.failures.push_back(std::move(failure));
  }
  comparison.measures = {
      measured(sides, "work_ms",
               [](const Profile& run) {
                 return run.time.work ? std::optional(run.time.work->total_ms()) : std::nullopt;
               }),
      measured(sides, "provider_ms",
               [](const Profile& run) {
                 return run.time.work ? std::optional(run.time.work->provider_ms) : std::nullopt;
               }),
      measured(sides, "prefill_ms",
               [](const Profile& run) { return in_ms(run.time.provider.prefill_ns); }),
      measured(sides, "tools_ms",
               [](const Profile& run) {
                 return run.time.work ? std::optional(run.time.work->tools_ms()) : std::nullopt;
               }),
      measured(sides, "output_tokens",
               [](const Profile& run) { return run.generation.output_tokens; }),
      measured(sides, "turns",
               [](const Profile& run) { return std::optional(run.generation.turns); })};
  return comparison;
}

Gate gate(const std::vector<Profile>& profiles, std::int64_t needed, std::int64_t expected) {
  Gate result{.needed = needed, .expected = expected, .missing = expected - std::ssize(profiles)};
  for (const Profile& profile : profiles) {
    if (profile.ending.status == Status::completed) ++result.completed;
    if (profile.ending.status == Status::unended) result.unended.push_back(profile.session.id);
    if (profile.ending.status == Status::failed)
      result.failures[profile.ending.failure].push_back(profile.session.id);
  }
  return result;
}

}  // namespace annals::profile
