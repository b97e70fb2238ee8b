// Each result as JSON. Private to src/api.
#pragma once

#include <nlohmann/json.hpp>

#include "api/results.hpp"

namespace annals::api {

using Json = nlohmann::ordered_json;

[[nodiscard]] Json or_null(const std::string& text);
[[nodiscard]] Json or_null(const std::optional<std::int64_t>& number);
[[nodiscard]] Json time_json(Time time);
[[nodiscard]] std::string stored(std::string_view text, std::size_t max_characters = 0);
[[nodiscard]] Json with_lines(Json json, const WrittenLines& lines);

[[nodiscard]] Json encode(const Tokens& tokens);
[[nodiscard]] Json encode(const SessionView& view);
[[nodiscard]] Json encode_briefly(const board::Task& task);
[[nodiscard]] Json encode_briefly(const board::Fact& fact);

[[nodiscard]] Json encode(const WhyAnswer& answer);
[[nodiscard]] Json encode(const FixAnswer& answer);
[[nodiscard]] Json encode(const BriefAnswer& answer);
[[nodiscard]] Json encode(const StatusReport& answer);
[[nodiscard]] Json encode(const SharedPage& page);
[[nodiscard]] Json encode(const GuardReport& report);
[[nodiscard]] Json encode(const SetupReport& report);
[[nodiscard]] Json encode(const AffectedAnswer& answer);
[[nodiscard]] Json encode(const ProfileAnswer& answer);
[[nodiscard]] Json encode(const PrefixAnswer& answer);
[[nodiscard]] Json encode(const ComparisonAnswer& answer);
[[nodiscard]] Json encode(const profile::Gate& gate);
[[nodiscard]] Json encode(const QueryAnswer& result);
[[nodiscard]] Json encode(const GraphSchema& result);
[[nodiscard]] Json encode(const GraphLoad& result);
[[nodiscard]] Json encode(const TaskAnswer& answer);
[[nodiscard]] Json encode(const TaskList& list);
[[nodiscard]] Json encode(const board::Fact& fact);
[[nodiscard]] Json encode(const board::Handoff& handoff);
[[nodiscard]] Json encode(const board::View& view);
[[nodiscard]] Json encode(const BoardImport& import);
[[nodiscard]] Json encode(const BoardExport& report);
[[nodiscard]] Json encode(const team::ServerSetup& setup);
[[nodiscard]] Json encode(const PushReport& report);
[[nodiscard]] Json encode(const GrantList& list);

}  // namespace annals::api
