#include "hosts/claude/usage.hpp"

#include "base/text.hpp"

namespace annals::hosts::claude {
namespace {

// A response that was cut short is written again under this prefix, with what it did use.
constexpr std::string_view cut_prefix = "msg_cut_";

// One response is written as several lines, each of which repeats its usage.
Hash response_identity(std::string_view id, std::string_view request, Transcript& transcript) {
  const bool is_unique = is_globally_unique(id) || is_globally_unique(request);
  const Hash scope = is_unique ? 0 : hash_text(transcript.session_id());
  return hash_text(id, hash_text(request, scope));
}

// Anthropic's priority tier is capacity that was bought beforehand, and has no list price of its
// own.
Terms terms_in(json::Value usage, std::string_view branch) {
  Terms terms{.cache_write_1h = token_count(usage["cache_creation"]["ephemeral_1h_input_tokens"]),
              .is_us_only = usage["inference_geo"].text() == "us",
              .branch = branch};
  if (usage["service_tier"].text() == "batch") terms.tier = "batch";
  if (usage["speed"].text() == "fast") terms.tier = "fast";
  return terms;
}

// The totals of `usage` hold its iterations of type "message", but not these.
void add_side_calls(json::Value usage, Hash identity, std::string_view model,
                    std::string_view branch, Transcript& transcript) {
  std::uint64_t count = 0;
  for (const json::Value iteration : usage["iterations"].items()) {
    if (!is_one_of(iteration["type"].text(), {"advisor_message", "compaction"})) continue;
    transcript.add_model_call(hash_number(++count, identity),
                              iteration["model"].is_text() ? iteration["model"].text() : model,
                              tokens_in(iteration), 0, terms_in(iteration, branch));
  }
}

}  // namespace

Tokens tokens_in(json::Value usage) {
  return {.input = token_count(usage["input_tokens"]),
          .output = token_count(usage["output_tokens"]),
          .cache_read = token_count(usage["cache_read_input_tokens"]),
          .cache_write = token_count(usage["cache_creation_input_tokens"])};
}

void add_model_calls(json::Value record, Hash line, std::string_view request,
                     Transcript& transcript) {
  const json::Value message = record["message"];
  const json::Value usage = message["usage"];
  std::string_view id = message["id"].text();
  if (!usage.is_object()) return;
  if (record["isUnmetered"].is_true()) {
    if (!id.starts_with(cut_prefix)) return;
    id.remove_prefix(cut_prefix.size());
  }
  transcript.check_counts(usage);
  const std::string_view model = message["model"].text();
  const std::string_view branch = record["gitBranch"].text();
  const Hash response =
      id.empty() && request.empty() ? line : response_identity(id, request, transcript);
  transcript.add_model_call(response, model, tokens_in(usage), 0, terms_in(usage, branch));
  add_side_calls(usage, response, model, branch, transcript);

  // The server paused the turn, and each part was a request of its own.
  Hash part = response;
  for (const json::Value paused : message["pausedResponses"].items()) {
    part = hash_text("paused", part);
    transcript.add_model_call(part, model, tokens_in(paused["usage"]), 0,
                              terms_in(paused["usage"], branch));
    add_side_calls(paused["usage"], part, model, branch, transcript);
  }
}

}  // namespace annals::hosts::claude
