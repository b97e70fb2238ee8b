#include "redact/redactor.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>
#include <vector>

#include "base/pattern.hpp"
#include "redact/rules/rules.hpp"

namespace annals::redact {

struct CompiledRule {
  std::string kind;
  Pattern pattern;
};

namespace {

constexpr std::string_view marker_opening = "[redacted:";
constexpr std::size_t longest_kind = 32;
// A replacement can lay bare another secret, so the rules run until nothing changes. Where each
// round only gets a little further, as among unbalanced quotes, later rounds take whole lines.
constexpr int most_exact_rounds = 8;
constexpr int most_rounds = 12;

enum class Reach : std::uint8_t { secret, line };

std::vector<Finding> find_markers(std::string_view text, const std::vector<CompiledRule>& rules) {
  std::vector<Finding> markers;
  for (std::size_t at = text.find(marker_opening); at != std::string_view::npos;
       at = text.find(marker_opening, at + 1)) {
    const std::string_view rest = text.substr(at + marker_opening.size(), longest_kind + 1);
    const std::string_view kind = rest.substr(0, rest.find(']'));
    if (kind.empty() || kind.size() == rest.size()) continue;
    // Capitals are left to the rules, or a key could hide in something like a marker.
    const auto is_kind_byte = [](char c) { return is_base64url(c) && !is_upper(c); };
    if (std::ranges::all_of(kind, is_kind_byte) ||
        std::ranges::find(rules, kind, &CompiledRule::kind) != rules.end()) {
      const std::size_t end = at + marker_opening.size() + kind.size() + 1;
      markers.push_back({{at, end}, kind, Evidence::earlier_marker});
    }
  }
  return markers;
}

std::size_t end_of_character(std::string_view text, std::size_t offset) {
  while (offset < text.size() && (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80) {
    ++offset;
  }
  return offset;
}

void apply_user_rule(Scan& scan, const CompiledRule& rule) {
  for (std::size_t from = 0; from < scan.text.size();) {
    const auto match = rule.pattern.find_with_group(scan.text, from);
    if (!match) return;
    if (match->group.end > match->group.begin) scan.add(match->group, rule.kind, Evidence::format);
    from = end_of_character(scan.text, std::max(match->whole.end, match->whole.begin + 1));
  }
}

// By start, and then the longest first.
void sort_findings(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, [](const Finding& a, const Finding& b) {
    return std::tie(a.span.begin, b.span.end) < std::tie(b.span.begin, a.span.end);
  });
}

// What lies within an excepted finding is kept with it.
void drop_exceptions(Scan& scan, const std::vector<Pattern>& exceptions) {
  sort_findings(scan.findings);
  std::vector<Finding> secrets;
  std::size_t kept_until = 0;
  for (const Finding& finding : scan.findings) {
    if (finding.span.end <= kept_until) continue;
    const auto matches = [&](const Pattern& exception) {
      return exception.is_in(scan.view(finding.span));
    };
    if (std::ranges::any_of(exceptions, matches)) {
      kept_until = finding.span.end;
    } else {
      secrets.push_back(finding);
    }
  }
  scan.findings = std::move(secrets);
}

using Ranges = std::span<TextRange* const>;

struct Replacement {
  TextRange secret;  // In the old text.
  TextRange marker;  // In the new.
};

// An offset inside a secret goes to that end of its marker which `side` names.
std::size_t moved(std::size_t offset, const std::vector<Replacement>& replacements,
                  std::size_t TextRange::* side) {
  const auto next = std::ranges::partition_point(
      replacements, [offset](const Replacement& one) { return one.secret.begin < offset; });
  if (next == replacements.begin()) return offset;
  const auto& [secret, marker] = *std::prev(next);
  return offset < secret.end ? marker.*side : marker.end + (offset - secret.end);
}

void move_ranges(Ranges ranges, const std::vector<Replacement>& replacements) {
  for (TextRange* range : ranges) {
    const bool is_empty = range->end <= range->begin;
    range->begin = moved(range->begin, replacements, &TextRange::begin);
    range->end = is_empty ? range->begin : moved(range->end, replacements, &TextRange::end);
  }
}

// Findings that overlap become one marker, so that no part of either is left.
std::size_t replace_findings(std::string& text, std::vector<Finding>& findings, Ranges ranges) {
  sort_findings(findings);
  std::string result;
  constexpr std::size_t marker_bytes = 32;
  result.reserve(text.size() + findings.size() * marker_bytes);
  std::size_t copied = 0;
  std::vector<Replacement> replacements;
  for (auto next = findings.begin(); next != findings.end();) {
    Finding merged = *next;
    for (++next; next != findings.end() && next->span.begin < merged.span.end; ++next) {
      merged.span.end = std::max(merged.span.end, next->span.end);
      if (next->evidence < merged.evidence) merged = {merged.span, next->kind, next->evidence};
    }
    if (merged.evidence == Evidence::earlier_marker) continue;
    result.append(text, copied, merged.span.begin - copied);
    const std::size_t marker_begin = result.size();
    result.append(marker_opening).append(merged.kind).push_back(']');
    copied = merged.span.end;
    replacements.push_back({.secret = merged.span, .marker = {marker_begin, result.size()}});
  }
  result.append(text, copied);
  text = std::move(result);
  move_ranges(ranges, replacements);
  return replacements.size();
}

// `grep --color` and `jq -C` put these between a name and its value, and inside either.
void remove_colours(std::string& text, Ranges ranges) {
  const std::size_t first = text.find('\x1B');
  if (first == std::string::npos) return;
  std::size_t kept = first;
  std::vector<std::size_t> kept_before;  // Each byte from `first` on; only for the ranges.
  for (const char c : std::string_view(text).substr(first)) {
    if (!ranges.empty()) kept_before.push_back(kept);
    const Scan before{std::string_view(text).substr(0, kept)};
    const auto is_parameter = [](char byte) {
      return is_digit(byte) || byte == ';' || byte == ':';
    };
    const std::size_t parameters = c == 'm' || c == 'K' ? before.skip_back(kept, is_parameter) : 0;
    if (before.follows(parameters, "\x1B[")) {
      kept = parameters - 2;
    } else if (c == 'B' && before.follows(kept, "\x1B(")) {
      kept -= 2;
    } else {
      text[kept++] = c;
    }
  }
  text.resize(kept);

  // A code is taken back only at its end, so what was kept within it counts for nothing.
  kept_before.push_back(kept);
  for (std::size_t at = kept_before.size() - 1; at > 0; --at)
    kept_before[at - 1] = std::min(kept_before[at - 1], kept_before[at]);
  for (TextRange* range : ranges) {
    for (std::size_t* offset : {&range->begin, &range->end}) {
      if (*offset > first) *offset = kept_before[std::min(*offset - first, kept_before.size() - 1)];
    }
  }
}

void widen_to_lines(Scan& scan) {
  sort_findings(scan.findings);
  TextRange lines;
  for (Finding& finding : scan.findings) {
    if (finding.span.begin >= lines.end)
      lines.begin = scan.text.rfind('\n', finding.span.begin) + 1;
    if (finding.span.end > lines.end) {
      lines.end = std::min(scan.text.find('\n', finding.span.end), scan.text.size());
    }
    finding.span = {std::min(lines.begin, finding.span.begin), lines.end};
  }
}

// A private key that never ends would take the values that follow the one which holds it. A list's
// items share a line, and may well be the key's own lines.
void end_open_keys_with_their_values(Scan& scan, Ranges ranges) {
  for (Finding& finding : scan.findings) {
    if (finding.kind != "private-key") continue;
    std::size_t end = 0;
    for (const TextRange* range : ranges) {
      if (range->begin <= finding.span.begin && finding.span.begin < range->end)
        end = std::max(end, range->end);
    }
    if (end == 0 || end >= finding.span.end) continue;
    const bool is_last_of_line = scan.text[end] == '\n' || scan.text[end - 1] == '\n';
    if (is_last_of_line && !contains(scan.view({end, finding.span.end}), "-----END"))
      finding.span.end = end;
  }
}

std::size_t redact_once(std::string& text, const std::vector<CompiledRule>& rules,
                        const std::vector<Pattern>& exceptions, Reach reach, Ranges ranges) {
  const std::vector<Finding> markers = find_markers(text, rules);
  std::string hidden;
  for (const auto& [begin, end] : markers | std::views::transform(&Finding::span)) {
    hidden.append(text, begin, end - begin);
    std::fill_n(&text[begin], end - begin, marker_filler);
  }

  Scan scan{text};
  apply_built_in_rules(scan);
  end_open_keys_with_their_values(scan, ranges);
  for (const CompiledRule& rule : rules) apply_user_rule(scan, rule);
  // Rules count bytes, and must not leave half a character.
  for (Finding& finding : scan.findings)
    finding.span = {character_start(text, finding.span.begin),
                    end_of_character(text, finding.span.end)};
  std::erase_if(scan.findings, [&](const Finding& finding) {
    return scan.view(finding.span).find_first_not_of(marker_filler) == std::string_view::npos;
  });
  if (!exceptions.empty()) drop_exceptions(scan, exceptions);
  if (reach == Reach::line) widen_to_lines(scan);

  std::size_t shown = 0;
  for (const auto& [begin, end] : markers | std::views::transform(&Finding::span)) {
    shown += hidden.copy(&text[begin], end - begin, shown);
  }
  if (scan.findings.empty()) return 0;
  scan.findings.insert(scan.findings.end(), markers.begin(), markers.end());
  return replace_findings(text, scan.findings, ranges);
}

// It is stored with each session.
Hash version_of(const RedactionSettings& settings, int builtin_version) {
  Hash version = hash_number(builtin_version);
  if (settings.rules.empty() && settings.exceptions.empty()) return version;
  version = hash_number(settings.rules.size(), version);
  for (const RedactionRule& rule : settings.rules)
    version = hash_text(rule.pattern, hash_text(rule.kind, version));
  for (const std::string& exception : settings.exceptions) version = hash_text(exception, version);
  return version;
}

}  // namespace

std::size_t count_markers(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = text.find(marker_opening); at != std::string_view::npos;
       at = text.find(marker_opening, at + 1))
    ++count;
  return count;
}

bool Redactor::finds_secret_in_id(std::string_view id) const {
  std::string text(id);
  if (apply(text) == 0) return false;
  for (std::size_t at = text.find(marker_opening); at != std::string::npos;
       at = text.find(marker_opening, at + 1)) {
    if (!text.substr(at + marker_opening.size()).starts_with("high-entropy]")) return true;
  }
  return false;
}

struct Redactor::UserPatterns {
  std::vector<CompiledRule> rules;
  std::vector<Pattern> exceptions;
};

Redactor::Redactor(const RedactionSettings& settings)
    : version_(version_of(settings, builtin_rules_version)) {
  for (int older = 1; older < builtin_rules_version; ++older)
    older_versions_.push_back(version_of(settings, older));
  if (settings.rules.empty() && settings.exceptions.empty()) return;
  auto user = std::make_shared<UserPatterns>();
  for (const RedactionRule& rule : settings.rules)
    user->rules.push_back({rule.kind, Pattern(rule.pattern)});
  for (const std::string& exception : settings.exceptions) {
    // Alone first, so that an error points into the user's own text.
    const Pattern checked(exception);
    user->exceptions.emplace_back("\\A(?:" + exception + ")\\z");
  }
  user_ = std::move(user);
}

bool Redactor::has_settings_of(Hash version) const {
  return version == version_ || std::ranges::count(older_versions_, version) > 0;
}

std::size_t Redactor::apply(std::string& text, Ranges ranges) const {
  const UserPatterns none;
  const UserPatterns& user = user_ ? *user_ : none;
  remove_colours(text, ranges);
  std::size_t total = 0;
  for (int round = 0; round < most_rounds; ++round) {
    const Reach reach = round < most_exact_rounds ? Reach::secret : Reach::line;
    const std::size_t replaced = redact_once(text, user.rules, user.exceptions, reach, ranges);
    if (replaced == 0) return total;
    total += replaced;
  }
  text = std::string(marker_opening) + "secret]";
  for (TextRange* range : ranges) *range = {0, range->end > range->begin ? text.size() : 0};
  return total;
}

}  // namespace annals::redact
