#include "events/marks.hpp"

#include <string_view>

#include "base/text.hpp"

namespace annals {
namespace {

constexpr std::string_view setting_prefix = "setting.";

void for_each_mark(auto& marks, const auto& visit) {
  visit("scope", marks.scope);
  visit("prefill_ns", marks.prefill_ns);
  visit("generation_ns", marks.generation_ns);
  visit("load_ns", marks.load_ns);
  visit("total_ns", marks.total_ns);
  visit("calls", marks.calls);
  visit("failure", marks.failure);
  visit("reports_cache", marks.reports_cache);
  visit("is_whole", marks.is_whole);
  visit("is_total", marks.is_total);
  visit("cache_write_1h", marks.cache_write_1h);
  visit("context_over_k", marks.context_over_k);
  visit("tier", marks.tier);
  visit("is_us_only", marks.is_us_only);
  visit("branch", marks.branch);
  visit("bytes", marks.bytes);
  visit("waited_from", marks.waited_from);
  visit("waited_until", marks.waited_until);
  visit("phase", marks.phase);
  visit("phase_done", marks.phase_done);
  visit("activity", marks.activity);
  visit("ending", marks.ending);
  visit("reason", marks.reason);
  visit("stall", marks.stall);
  visit("request", marks.request);
  visit("base", marks.base);
  visit("lines_kept", marks.lines_kept);
  visit("is_repeat", marks.is_repeat);
}

std::string written(const std::string& text) { return text; }
std::string written(bool flag) { return flag ? "1" : ""; }
std::string written(const std::optional<std::int64_t>& number) {
  return number ? std::to_string(*number) : "";
}

// These return whether `value` was of the field's type.
bool read_into(std::string& text, std::string_view value) {
  text = value;
  return true;
}
bool read_into(bool& flag, std::string_view /*value*/) { return flag = true; }
bool read_into(std::optional<std::int64_t>& number, std::string_view value) {
  constexpr std::int64_t largest = std::int64_t{1} << 50;  // So that sums cannot overflow.
  const std::optional<std::int64_t> parsed = parse_integer(value);
  if (parsed >= 0 && parsed < largest) number = parsed;
  return number.has_value();
}

}  // namespace

std::vector<std::string> list_of(const Marks& marks) {
  std::vector<std::string> list;
  for_each_mark(marks, [&list](std::string_view name, const auto& field) {
    if (const std::string value = written(field); !value.empty())
      list.push_back(std::string(name).append("=").append(value));
  });
  for (const auto& [name, value] : marks.settings) {
    if (!value.empty())
      list.push_back(std::string(setting_prefix).append(name).append("=").append(value));
  }
  list.insert(list.end(), marks.unknown.begin(), marks.unknown.end());
  return list;
}

Marks marks_in(const std::vector<std::string>& list) {
  Marks marks;
  for (const std::string_view mark : list) {
    const std::size_t equals = std::min(mark.find('='), mark.size());
    const std::string_view name = mark.substr(0, equals);
    const std::string_view value = mark.substr(std::min(equals + 1, mark.size()));
    bool is_known = false;
    if (name.starts_with(setting_prefix) && !value.empty()) {
      marks.settings.emplace_back(name.substr(setting_prefix.size()), value);
      is_known = true;
    }
    for_each_mark(marks, [&](std::string_view field_name, auto& field) {
      // Of two with one name, the first stands.
      if (field_name == name && !value.empty() && written(field).empty())
        is_known = read_into(field, value);
    });
    if (!is_known) marks.unknown.emplace_back(mark);
  }
  return marks;
}

}  // namespace annals
