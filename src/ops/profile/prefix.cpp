#include "ops/profile/prefix.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "ops/core/operation.hpp"
#include "ops/output/json.hpp"
#include "ops/profile/report.hpp"
#include "ops/profile/runs.hpp"

namespace annals::ops {
namespace {

constexpr std::size_t pairs_shown = 40;

struct PrefixArguments {
  std::string run;
  bool markdown = false;
};

constexpr auto prefix_parameters = parameters_of<PrefixArguments>(
    positional<&PrefixArguments::run>(
        "run", "RUN", "a session's id, or a log; only a recording shows why the cache missed",
        Use::required),
    markdown_parameter<&PrefixArguments::markdown>);

PrefixAnswer run_prefix(Context& context, const PrefixArguments& arguments) {
  PrefixAnswer answer = prefix_of_run(context, arguments.run);
  answer.wants_markdown = arguments.markdown;
  return answer;
}

std::string verdict_text(const profile::CacheUse& use) {
  if (!use.cached_tokens) return "cache unknown";
  return fmt::format(
      "cache {} ({}{} of {} tokens{})", name_of(use.verdict),
      use.is_estimate ? "an estimated " : "", with_commas(*use.cached_tokens),
      with_commas(use.prompt_tokens),
      use.prefill_ms ? fmt::format(", prefill {} ms", with_commas(*use.prefill_ms)) : "");
}

void add_pair(const profile::RequestPair& pair, Report& report) {
  report.item(
      fmt::format("Request {} after {}: {}", pair.later, pair.earlier, verdict_text(pair.cache)));
  if (!pair.divergence) return;
  const profile::Divergence& found = *pair.divergence;
  const std::string common = fmt::format("{} of {} are common", with_commas(found.common_bytes),
                                         counted(found.prompt_bytes, "byte"));
  if (found.cause == profile::Cause::appended) {
    report.line(common + "; the prompt only grew.");
    return;
  }
  report.line(fmt::format(
      "{}. Likely cause: {}, in line {} of the {} part. The {} after it could not be reused.",
      common, in_words(name_of(found.cause)), found.line, found.part,
      counted(found.stranded_bytes, "unchanged byte")));
  report.line("was: " + found.before);
  report.line("now: " + found.after);
}

}  // namespace

PrefixAnswer prefix_of_run(Context& context, const std::string& name) {
  bool has_caught_up = false;
  const profile::Run run = run_named(context, name, has_caught_up);
  return {.session = run.session.id, .families = profile::families_of(run)};
}

Json cache_json(const profile::CacheUse& use) {
  // One for every request, so without the copies that a braced list makes.
  Json::object_t json;
  json.reserve(6);
  json.emplace_back("seq", use.seq > 0 ? Json(use.seq) : Json());
  json.emplace_back("verdict", name_of(use.verdict));
  json.emplace_back("estimated", use.is_estimate);
  json.emplace_back("prompt_tokens", use.prompt_tokens > 0 ? Json(use.prompt_tokens) : Json());
  json.emplace_back("cached_tokens", or_null(use.cached_tokens));
  json.emplace_back("prefill_ms", or_null(use.prefill_ms));
  return json;
}

Json to_json(const PrefixAnswer& answer) {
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

TextOutput to_text(const PrefixAnswer& answer, const Style& style) {
  Report report(style, answer.wants_markdown);
  std::size_t pairs = 0;
  bool has_prompts = false;
  for (const profile::Family& family : answer.families) {
    if (pairs < pairs_shown)
      report.heading(fmt::format(
          "{}{}: {}, from {}", family.scope, family.model.empty() ? "" : ", " + family.model,
          counted(std::ssize(family.requests), "request"), family.requests.front()));
    for (const profile::RequestPair& pair : family.pairs) {
      has_prompts = has_prompts || pair.divergence;
      if (++pairs <= pairs_shown) add_pair(pair, report);
    }
  }
  TextOutput output = report.output();
  if (pairs > pairs_shown)
    output.notes += fmt::format("{} of {} pairs; --json lists them all.\n", pairs_shown, pairs);
  if (pairs == 0) output.notes += "No request follows on from another.\n";
  if (pairs > 0 && !has_prompts)
    output.notes +=
        "This log does not hold the prompts as they were sent. annals record keeps them.\n";
  return output;
}

extern constinit const Operation profile_prefix_operation{
    .name = "profile prefix",
    .summary = "Show why the prompt cache missed",
    .examples = "profile prefix 89a489d2",
    .frontends = Frontends::all,
    .handler = handler<run_prefix, prefix_parameters>,
};

}  // namespace annals::ops
