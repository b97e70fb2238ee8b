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
    if (match->group.end > match->group.begin) {
      scan.add({character_start(scan.text, match->group.begin),
                end_of_character(scan.text, match->group.end)},
               rule.kind, Evidence::format);
    }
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
      return exception.find(scan.view(finding.span)).has_value();
    };
    if (std::ranges::any_of(exceptions, matches)) {
      kept_until = finding.span.end;
    } else {
      secrets.push_back(finding);
    }
  }
  scan.findings = std::move(secrets);
}

// Findings that overlap become one marker, so that no part of either is left.
std::size_t replace_findings(std::string& text, std::vector<Finding>& findings) {
  sort_findings(findings);
  std::string result;
  constexpr std::size_t marker_bytes = 32;
  result.reserve(text.size() + findings.size() * marker_bytes);
  std::size_t copied = 0;
  std::size_t replaced = 0;
  for (auto next = findings.begin(); next != findings.end();) {
    Finding merged = *next;
    for (++next; next != findings.end() && next->span.begin < merged.span.end; ++next) {
      merged.span.end = std::max(merged.span.end, next->span.end);
      if (next->evidence < merged.evidence) merged = {merged.span, next->kind, next->evidence};
    }
    if (merged.evidence == Evidence::earlier_marker) continue;
    result.append(text, copied, merged.span.begin - copied);
    result.append(marker_opening).append(merged.kind).push_back(']');
    copied = merged.span.end;
    ++replaced;
  }
  result.append(text, copied);
  text = std::move(result);
  return replaced;
}

// `grep --color` and `jq -C` put these between a name and its value, and inside either.
void remove_colours(std::string& text) {
  std::size_t kept = text.find('\x1B');
  if (kept == std::string::npos) return;
  for (const char c : std::string_view(text).substr(kept)) {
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
}

void widen_to_lines(Scan& scan) {
  sort_findings(scan.findings);
  Span lines;
  for (Finding& finding : scan.findings) {
    if (finding.span.begin >= lines.end)
      lines.begin = scan.text.rfind('\n', finding.span.begin) + 1;
    if (finding.span.end > lines.end) {
      lines.end = std::min(scan.text.find('\n', finding.span.end), scan.text.size());
    }
    finding.span = {std::min(lines.begin, finding.span.begin), lines.end};
  }
}

std::size_t redact_once(std::string& text, const std::vector<CompiledRule>& rules,
                        const std::vector<Pattern>& exceptions, Reach reach) {
  const std::vector<Finding> markers = find_markers(text, rules);
  std::string hidden;
  for (const auto& [begin, end] : markers | std::views::transform(&Finding::span)) {
    hidden.append(text, begin, end - begin);
    std::fill_n(&text[begin], end - begin, marker_filler);
  }

  Scan scan{text};
  apply_built_in_rules(scan);
  for (const CompiledRule& rule : rules) apply_user_rule(scan, rule);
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
  return replace_findings(text, scan.findings);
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

std::size_t Redactor::apply(std::string& text) const {
  const UserPatterns none;
  const UserPatterns& user = user_ ? *user_ : none;
  remove_colours(text);
  std::size_t total = 0;
  for (int round = 0; round < most_rounds; ++round) {
    const Reach reach = round < most_exact_rounds ? Reach::secret : Reach::line;
    const std::size_t replaced = redact_once(text, user.rules, user.exceptions, reach);
    if (replaced == 0) return total;
    total += replaced;
  }
  text = std::string(marker_opening) + "secret]";
  return total;
}

}  // namespace annals::redact
