#include <cmath>

#include "api/encoding.hpp"
#include "base/text.hpp"

namespace annals::api {
namespace {

Json rounded_or_null(std::optional<double> number) {
  return number ? Json(std::round(*number * 100) / 100) : Json();
}

Json ms_of(std::optional<std::int64_t> ns) {
  return ns ? Json(std::llround(static_cast<double>(*ns) / 1e6)) : Json();
}

Json work_json(const std::optional<profile::Work>& known) {
  const profile::Work work = known.value_or(profile::Work());
  Json json{{"work_ms", work.total_ms()},
            {"provider_ms", work.provider_ms},
            {"tools_ms", work.tools_ms()}};
  for (std::size_t at = 0; at < work.by_activity.size(); ++at)
    json[std::string(activity_names.at(at)) + "_ms"] = work.by_activity.at(at);
  for (Json& value : json) {
    if (!known) value = nullptr;
  }
  return json;
}

Json time_split_json(const profile::TimeSplit& time) {
  Json json{{"wall_ms", or_null(time.wall_ms())}};
  json.update(work_json(time.work));
  Json phases = Json::object();
  for (const auto& [name, work] : time.phases) phases[name] = work_json(work);
  json.update({{"idle_ms", or_null(time.idle_ms)},
               {"estimated", time.is_estimate},
               {"prefill_ms", ms_of(time.provider.prefill_ns)},
               {"generation_ms", ms_of(time.provider.generation_ns)},
               {"load_ms", ms_of(time.provider.load_ns)},
               {"by_phase", phases}});
  return json;
}

Json generation_json(const profile::Generation& sum) {
  return {{"output_tokens", or_null(sum.output_tokens)},
          {"duration_ms", or_null(sum.duration_ms)},
          {"turns", sum.turns},
          {"write_bytes", sum.bytes_written},
          {"edit_bytes", sum.bytes_edited}};
}

Json growth_json(const profile::Growth& growth) {
  Json largest = Json::array();
  for (const auto& [seq, call, bytes, resent, saved] : growth.largest)
    largest.push_back({{"seq", seq},
                       {"call", stored(call)},
                       {"bytes", bytes},
                       {"resent_tokens", resent},
                       {"saved_tokens", saved}});
  return {
      {"estimated", true},
      {"first_prompt_tokens", growth.is_from_usage ? Json(growth.first_prompt_tokens) : Json()},
      {"largest_prompt_tokens", growth.is_from_usage ? Json(growth.largest_prompt_tokens) : Json()},
      {"growth_tokens",
       {{"tool_results", growth.tool_results},
        {"model_text", growth.model_text},
        {"prompts", growth.prompts}}},
      {"resent_tokens", or_null(growth.resent_tokens)},
      {"clip_bytes", growth.clip_bytes},
      {"saved_tokens", or_null(growth.saved_tokens)},
      {"largest_results", largest}};
}

Json cache_json(const profile::CacheUse& use) {
  // One for every request, so without the copies that a braced list makes.
  Json::object_t json;
  json.reserve(5);
  json.emplace_back("verdict", name_of(use.verdict));
  json.emplace_back("estimated", use.is_estimate);
  json.emplace_back("prompt_tokens", use.prompt_tokens > 0 ? Json(use.prompt_tokens) : Json());
  json.emplace_back("cached_tokens", or_null(use.cached_tokens));
  json.emplace_back("prefill_ms", or_null(use.prefill_ms));
  return json;
}

Json difference_json(const profile::Difference& difference) {
  Json json{{"setting", difference.setting}, {"a", Json::array()}, {"b", Json::array()}};
  for (std::size_t side = 0; side < 2; ++side) {
    for (const std::string& value : difference.values.at(side))
      json[side == 0 ? "a" : "b"].push_back(or_null(stored(value, 200)));
  }
  return json;
}

}  // namespace

Json encode(const ProfileAnswer& answer) {
  const profile::Profile& profile = answer.profile;
  Json generation = generation_json(profile.generation);
  generation.update({{"by_scope", Json::object()}, {"by_turn_type", Json::object()}});
  for (const auto& [scope, sum] : profile.by_scope)
    generation["by_scope"][scope] = generation_json(sum);
  for (const auto& [type, sum] : profile.by_turn_type)
    generation["by_turn_type"][std::string(name_of(type))] = generation_json(sum);
  Json json{{"session", profile.session.id},
            {"host", profile.session.host},
            {"status", name_of(profile.ending.status)},
            {"failure", or_null(profile.ending.failure)},
            {"time", time_split_json(profile.time)},
            {"generation", generation},
            {"history", growth_json(profile.growth)},
            {"cache", Json::array()},
            {"findings", Json::array()}};
  Json& timeline = json["timeline"] = Json::array();
  for (const auto& [provider_ms, tools_ms, idle_ms] : profile.time.timeline)
    timeline.push_back(
        {{"provider_ms", provider_ms}, {"tools_ms", tools_ms}, {"idle_ms", idle_ms}});
  Json& cache = json["cache"];
  for (const profile::CacheUse& use : profile.cache) cache.push_back(cache_json(use));
  for (const auto& [text, ms, tokens] : profile.findings)
    json["findings"].push_back({{"text", text},
                                {"saves_ms", ms > 0 ? Json(ms) : Json()},
                                {"saves_tokens", tokens > 0 ? Json(tokens) : Json()}});
  if (const auto& floor = answer.floor) {
    json["floor"] = {
        {"target_ms", floor->target_ms},
        {"floor_ms", or_null(floor->floor_ms())},
        {"reachable", floor->floor_ms() ? Json(floor->floor_ms() <= floor->target_ms) : Json()},
        {"output_tokens", rounded_or_null(floor->output_tokens)},
        {"tokens_per_second", rounded_or_null(floor->tokens_a_second)},
        {"needed_tokens_per_second", rounded_or_null(floor->speed_needed())},
        {"runs", floor->runs},
        {"completed", floor->is_of_completed_runs},
        {"estimated", floor->is_estimate}};
  }
  return json;
}

Json encode(const PrefixAnswer& answer) {
  Json families = Json::array();
  for (const profile::Family& family : answer.families) {
    Json pairs = Json::array();
    for (const profile::RequestPair& pair : family.pairs) {
      Json& json = pairs.emplace_back(Json{
          {"earlier", pair.earlier}, {"later", pair.later}, {"cache", cache_json(pair.cache)}});
      if (const auto& found = pair.divergence) {
        json.update({{"common_prefix_bytes", found->common_bytes},
                     {"prompt_bytes", found->prompt_bytes},
                     {"cause", name_of(found->cause)},
                     {"part", or_null(found->part)},
                     {"line", found->part.empty() ? Json() : Json(found->line)},
                     {"before", stored(found->before)},
                     {"after", stored(found->after)},
                     {"stranded_bytes", found->stranded_bytes}});
      }
    }
    families.push_back({{"scope", family.scope},
                        {"model", or_null(family.model)},
                        {"requests", family.requests},
                        {"pairs", pairs}});
  }
  return {{"session", answer.session}, {"families", families}};
}

Json encode(const ComparisonAnswer& answer) {
  const profile::Comparison& found = answer.comparison;
  Json json{{"observational", !found.doubts.empty()},
            {"doubts", found.doubts},
            {"runs", {{"a", found.runs[0]}, {"b", found.runs[1]}}},
            {"completed", {{"a", found.completed[0]}, {"b", found.completed[1]}}},
            {"varying", found.varied ? difference_json(*found.varied) : Json()},
            {"differences", Json::array()},
            {"unknown_settings", found.unknown_settings},
            {"medians", Json::object()},
            {"failures", Json::array()},
            {"decided_by", name_of(found.judgement)}};
  for (const profile::Difference& difference : found.differences)
    json["differences"].push_back(difference_json(difference));
  const auto whole = [](const std::optional<double>& median) {
    return median ? Json(std::llround(*median)) : Json();
  };
  for (const auto& [name, medians] : found.measures)
    json["medians"][std::string(name)] = {{"a", whole(medians[0])}, {"b", whole(medians[1])}};
  for (const profile::FailureClass& failure : found.failures)
    json["failures"].push_back({{"class", failure.name},
                                {"a", failure.runs[0]},
                                {"b", failure.runs[1]},
                                {"points_at", name_of(failure.points_at())}});
  return json;
}

Json encode(const profile::Gate& gate) {
  return {{"passed", gate.has_passed()},  {"completed", gate.completed},
          {"min_completed", gate.needed}, {"of", gate.expected},
          {"missing", gate.missing},      {"without_ending", gate.unended},
          {"failures", gate.failures}};
}

}  // namespace annals::api
