#include "profile/prefix.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "hosts/model_api/exchange.hpp"

namespace annals::profile {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::size_t shown_bytes = 160;
constexpr std::size_t words_a_phrase = 4;
constexpr double least_kinship = 0.3;
constexpr std::size_t families_tried = 16;

std::size_t common_start(std::string_view a, std::string_view b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

std::string without_digits(std::string_view line) {
  std::string rest(line);
  std::erase_if(rest, is_digit);
  return rest;
}

std::string_view around(std::string_view line, std::size_t offset, std::size_t reach) {
  const std::size_t begin = std::min(offset - std::min(offset, reach), line.size());
  const std::size_t end = offset + reach;
  const std::size_t first = begin < line.size() ? character_start(line, begin) : begin;
  return line.substr(first, (end < line.size() ? character_start(line, end) : line.size()) - first);
}

Lines tools_in(const Lines& lines) {
  if (lines.front() != hosts::tools_heading) return {};
  Lines tools(lines.begin() + 1,
              std::find_if(lines.begin() + 1, lines.end(), hosts::is_prompt_heading));
  std::ranges::sort(tools);
  return tools;
}

// The bytes that two lines share after the word in which they first differ.
std::size_t stranded_in_line(std::string_view before, std::string_view after) {
  const std::size_t column = common_start(before, after);
  before.remove_prefix(std::min(before.find(' ', column), before.size()));
  after.remove_prefix(std::min(after.find(' ', column), after.size()));
  const std::size_t start = common_start(before, after);
  const auto end =
      std::mismatch(after.rbegin(), after.rend() - static_cast<std::ptrdiff_t>(start),
                    before.rbegin(), before.rend() - static_cast<std::ptrdiff_t>(start));
  return start + static_cast<std::size_t>(end.first - after.rbegin());
}

std::int64_t stranded_after(const Lines& before, const Lines& after, std::size_t line) {
  std::unordered_multiset<std::string_view> rest(before.begin() + static_cast<std::ptrdiff_t>(line),
                                                 before.end());
  std::size_t bytes = rest.contains(after[line]) ? 0 : stranded_in_line(before[line], after[line]);
  for (std::size_t at = line; at < after.size(); ++at) {
    const auto same = rest.find(after[at]);
    if (same == rest.end()) continue;
    rest.erase(same);
    bytes += after[at].size() + 1;
  }
  return static_cast<std::int64_t>(bytes);
}

Cause cause_at(const Lines& before, const Lines& after, std::size_t line, const Divergence& found) {
  static const Pattern time(
      R"((?i)\d{4}[-/]\d\d[-/]\d\d|\d:\d\d|\b1\d{9}(\d{3})?\b|\b(time|date|today|now)\b.*\d)");
  // The lines look the same, so they differed only in a secret.
  if (before[line] == after[line]) return Cause::redacted_value;
  if (found.part == "tools" && tools_in(before) == tools_in(after)) return Cause::reordered_tools;
  const std::size_t column = common_start(before[line], after[line]);
  // Only the words around the difference, as the rest of a long line may differ too.
  const auto is_number_at = [&](std::string_view text) {
    return (column < text.size() && is_digit(text[column])) ||
           (column > 0 && is_digit(text[column - 1]));
  };
  const std::string old_rest = without_digits(before[line].substr(column, 40));
  const std::string new_rest = without_digits(after[line].substr(column, 40));
  const std::size_t shared_after_number =
      std::min({old_rest.size(), new_rest.size(), std::size_t{3}});
  const bool differs_in_number = is_number_at(before[line]) && is_number_at(after[line]) &&
                                 common_start(old_rest, new_rest) >= shared_after_number;
  if (differs_in_number)
    return time.is_in(around(after[line], column, 24)) ? Cause::timestamp : Cause::counter;
  static const Pattern day(
      R"(\b((Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b)");
  if (day.is_in(around(before[line], column, 10)) && day.is_in(around(after[line], column, 10)))
    return Cause::timestamp;
  if (found.part == "tools") return Cause::changed_tools;
  if (found.part == "system" || found.part == "developer") return Cause::edited_text;
  if (std::any_of(before.begin() + static_cast<std::ptrdiff_t>(line) + 1, before.end(),
                  hosts::is_prompt_heading))
    return Cause::rewritten_history;
  return found.stranded_bytes > static_cast<std::int64_t>(shown_bytes) ? Cause::edited_text
                                                                       : Cause::new_message;
}

// A hash of each run of four words, for measuring how alike two prompts are.
std::unordered_set<Hash> phrases_in(std::string_view text) {
  std::unordered_set<Hash> phrases;
  std::array<Hash, words_a_phrase> words{};
  for (std::size_t count = 0; !text.empty(); ++count) {
    const std::string_view word = text.substr(0, text.find_first_of(" \n"));
    words.at(count % words_a_phrase) = hash_text(word);
    phrases.insert(words[0] + words[1] + words[2] + words[3]);
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
  return phrases;
}

struct Request {
  std::int64_t number = 0;
  const Turn* turn = nullptr;
  const Event* stored = nullptr;
  std::string prompt;
  std::unordered_set<Hash> phrases;
  std::size_t family = 0;
};

// The share of phrases that they have in common, out of those of the shorter prompt.
double kinship(const Request& earlier, const Request& later) {
  if (earlier.phrases.empty()) return 1;
  const auto shared = std::ranges::count_if(
      earlier.phrases, [&](Hash phrase) { return later.phrases.contains(phrase); });
  return static_cast<double>(shared) /
         static_cast<double>(
             std::min(earlier.phrases.size(), std::max<std::size_t>(later.phrases.size(), 1)));
}

// Rebuilds whole prompts, as a recording keeps only the lines that differ from an earlier
// request's.
class Prompts {
 public:
  std::string add(const Event& stored) {
    Lines lines = by_request_[stored.marks->base.value_or(0)];
    lines.resize(
        std::min(lines.size(), static_cast<std::size_t>(stored.marks->lines_kept.value_or(0))));
    if (!stored.marks->is_repeat)
      std::ranges::copy(split(stored.text, '\n'), std::back_inserter(lines));
    std::string prompt;
    for (const std::string_view line : lines) prompt.append(line).push_back('\n');
    const std::int64_t number = stored.marks->request.value_or(0);
    by_request_[number] = std::move(lines);
    by_request_.erase(number - hosts::requests_kept_as_bases - 1);
    return prompt;
  }

 private:
  std::map<std::int64_t, Lines> by_request_;
};

std::optional<Divergence> divergence_between(const Request& earlier, const Request& later) {
  if (earlier.stored == nullptr || later.stored == nullptr) return std::nullopt;
  // The base was the best of the latest few, so no more lines were kept from any of them.
  const bool was_candidate = later.number - earlier.number <= hosts::requests_kept_as_bases;
  return divergence_of(earlier.prompt, later.prompt,
                       was_candidate ? later.stored->marks->lines_kept : std::nullopt);
}

}  // namespace

std::string_view name_of(Cause cause) {
  constexpr std::array names{"appended",          "new_message",     "counter",
                             "timestamp",         "reordered_tools", "changed_tools",
                             "rewritten_history", "edited_text",     "redacted_value"};
  return names.at(static_cast<std::size_t>(cause));
}

Divergence divergence_of(std::string_view before, std::string_view after,
                         std::optional<std::int64_t> lines_kept) {
  Divergence found{.common_bytes = static_cast<std::int64_t>(common_start(before, after)),
                   .prompt_bytes = std::ssize(after)};
  const Lines old_lines =
      split(before.substr(0, before.size() - (before.ends_with('\n') ? 1 : 0)), '\n');
  const Lines new_lines = split(after, '\n');
  auto line =
      static_cast<std::size_t>(std::ranges::mismatch(old_lines, new_lines).in1 - old_lines.begin());
  // Redaction may hide an earlier difference, which the recorder saw.
  if (const auto kept = static_cast<std::size_t>(lines_kept.value_or(INT64_MAX));
      kept < line && contains(new_lines[kept], "[redacted:")) {
    line = kept;
    found.common_bytes = new_lines[line].data() - after.data() +
                         static_cast<std::int64_t>(new_lines[line].find("[redacted:"));
  }
  if (line == old_lines.size() || line == new_lines.size()) return found;
  // Find the part that holds the line, and the line's number within it.
  for (std::size_t at = 0; at <= line; ++at) {
    ++found.line;
    if (!hosts::is_prompt_heading(old_lines[at])) continue;
    found.part = old_lines[at].substr(2, old_lines[at].size() - 4);
    found.line = 0;
  }
  const std::size_t column = common_start(old_lines[line], new_lines[line]);
  found.before = around(old_lines[line], column, shown_bytes / 2);
  found.after = around(new_lines[line], column, shown_bytes / 2);
  // A completion's one text grows at the end of its last line.
  if (line + 1 == old_lines.size() && column == old_lines[line].size() &&
      old_lines[line] != new_lines[line])
    return found;
  found.stranded_bytes = stranded_after(old_lines, new_lines, line);
  found.cause = cause_at(old_lines, new_lines, line, found);
  return found;
}

std::vector<Family> families_of(const Run& run) {
  const std::vector<Turn> turns = turns_of(run);
  const CacheJudge judge(turns);
  std::vector<Family> families;
  std::vector<Request> latest;  // Each recent family's last request, the newest first.
  Prompts prompts;
  std::size_t next_event = 0;
  std::int64_t number = 0;
  for (const Turn& turn : turns) {
    if (turn.call == nullptr) continue;
    Request request{.number = ++number, .turn = &turn};
    for (; next_event < turn.first; ++next_event) {
      if (!run.events[next_event].marks->request) continue;
      request.stored = &run.events[next_event];
      request.prompt = prompts.add(*request.stored);
    }
    request.phrases = phrases_in(request.prompt);
    // A request joins the family whose last prompt is most like its own, or starts a new one.
    const auto kinship_with = [&](const Request& other) {
      const bool is_comparable =
          other.turn->scope == turn.scope && other.turn->call->model == turn.call->model;
      return is_comparable ? kinship(other, request) : 0;
    };
    const auto kin = std::ranges::max_element(latest, {}, kinship_with);
    if (kin == latest.end() || kinship_with(*kin) < least_kinship) {
      request.family = families.size();
      families.push_back({.scope = turn.scope, .model = turn.call->model});
      if (latest.size() == families_tried) latest.pop_back();
    } else {
      request.family = kin->family;
      families[request.family].pairs.push_back({.earlier = kin->number,
                                                .later = number,
                                                .divergence = divergence_between(*kin, request),
                                                .cache = judge.judge(turn, kin->turn)});
      latest.erase(kin);
    }
    families[request.family].requests.push_back(number);
    latest.insert(latest.begin(), std::move(request));
  }
  return families;
}

}  // namespace annals::profile
