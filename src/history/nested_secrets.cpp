#include "history/nested_secrets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "events/arguments.hpp"

namespace annals::history {
namespace {

constexpr std::size_t longest_name = 60;
constexpr std::size_t longest_secret = 300;

struct Secret {
  TextRange range;
  std::string replacement;
};

// What is left of `value` as that name's, if anything in it is a secret.
std::optional<std::string> redacted_under(const redact::Redactor& redactor, std::string_view name,
                                          std::string_view value) {
  if (name.empty() || name.size() > longest_name || value.size() > longest_secret ||
      value.find_first_of("\n\"") != std::string_view::npos)
    return std::nullopt;
  const std::string opening = fmt::format(R"("{}": ")", name);
  std::string pair = fmt::format("{}{}\"", opening, value);
  if (redactor.apply(pair) == 0 || !pair.starts_with(opening) || !pair.ends_with('"'))
    return std::nullopt;
  return pair.substr(opening.size(), pair.size() - opening.size() - 1);
}

std::string_view singular(std::string_view name) {
  return name.ends_with('s') && !name.ends_with("ss") ? name.substr(0, name.size() - 1) : name;
}

// `holder` is an object or a list, which stands under `name`.
void find_secrets(const redact::Redactor& redactor, ArgumentView holder, std::string_view name,
                  std::vector<Secret>& secrets, int depth) {
  constexpr int max_depth = 64;
  const std::vector<ArgumentView> children = holder.children();
  const bool is_list = holder.type() == Argument::Type::list;
  for (const ArgumentView& child : children) {
    const bool inherits =
        is_list || is_one_of(child.name(), {"value", "values", "default", "current", "new", "old"});
    if (child.type() != Argument::Type::text) {
      if (depth < max_depth)
        find_secrets(redactor, child, inherits ? name : child.name(), secrets, depth + 1);
      continue;
    }
    if (!inherits) continue;
    std::optional<std::string> left =
        redacted_under(redactor, is_list ? singular(name) : name, child.text());
    // A pair such as ["Authorization", "..."].
    if (!left && is_list && children.size() == 2 && &child == &children.back())
      left = redacted_under(redactor, children.front().text(), child.text());
    if (left) secrets.push_back({child.range(), std::move(*left)});
  }
}

}  // namespace

std::size_t redact_nested_secrets(const redact::Redactor& redactor, Event& call,
                                  std::span<TextRange* const> ranges) {
  std::vector<Secret> secrets;
  find_secrets(redactor, ArgumentView(call), "", secrets, 0);
  if (secrets.empty()) return 0;
  std::ranges::sort(secrets, {}, [](const Secret& secret) { return secret.range.begin; });

  std::string& text = call.unsearched_text.empty() ? call.text : call.unsearched_text;
  std::string result;
  std::vector<std::size_t> new_ends;
  std::size_t copied = 0;
  for (const Secret& secret : secrets) {
    if (secret.range.begin > copied) result.append(text, copied, secret.range.begin - copied);
    result += secret.replacement;
    new_ends.push_back(result.size());
    copied = secret.range.end;
  }
  text = result + text.substr(std::min(copied, text.size()));

  // Each secret is one whole value, so no range ends inside one.
  for (TextRange* range : ranges) {
    for (std::size_t* offset : {&range->begin, &range->end}) {
      const auto next = std::ranges::partition_point(
          secrets, [offset](const Secret& secret) { return secret.range.end <= *offset; });
      if (next == secrets.begin()) continue;
      const auto last = static_cast<std::size_t>(next - secrets.begin()) - 1;
      *offset = new_ends[last] + (*offset - secrets[last].range.end);
    }
  }
  return secrets.size();
}

}  // namespace annals::history
