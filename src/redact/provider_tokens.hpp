// Tokens that a prefix gives away. A new family is one row.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace annals::redact {

enum class Alphabet : std::uint8_t {
  capitals,  // And digits.
  alnum,
  word,  // And _.
  base64,
  base64url,
  dotted,  // base64url, with dots between parts.
  path,    // base64url, with slashes between parts.
};

struct TokenFamily {
  std::string_view prefix;
  std::string_view kind;
  Alphabet alphabet;
  std::size_t shortest_body;
  // Ordinary words hold the prefix too, as "task-" holds "sk-", so the body is looked at harder.
  bool is_ambiguous = false;
};

inline constexpr auto token_families = std::to_array<TokenFamily>({
    {"sk-ant-", "anthropic-key", Alphabet::base64url, 16},
    {"sk-proj-", "openai-key", Alphabet::base64url, 16},
    {"sk-svcacct-", "openai-key", Alphabet::base64url, 16},
    {"sk-admin-", "openai-key", Alphabet::base64url, 20, true},
    {"sk-", "openai-key", Alphabet::base64url, 20, true},
    {"ghp_", "github-token", Alphabet::alnum, 20},
    {"gho_", "github-token", Alphabet::alnum, 20},
    {"ghu_", "github-token", Alphabet::alnum, 20},
    {"ghs_", "github-token", Alphabet::alnum, 20},
    {"ghr_", "github-token", Alphabet::alnum, 20},
    {"github_pat_", "github-token", Alphabet::word, 22},
    {"glpat-", "gitlab-token", Alphabet::dotted, 16},
    {"gldt-", "gitlab-token", Alphabet::dotted, 20},
    {"glrt-", "gitlab-token", Alphabet::dotted, 20},
    {"glrtr-", "gitlab-token", Alphabet::dotted, 20},
    {"glcbt-", "gitlab-token", Alphabet::dotted, 20},
    {"glptt-", "gitlab-token", Alphabet::dotted, 20},
    {"glft-", "gitlab-token", Alphabet::dotted, 20},
    {"glimt-", "gitlab-token", Alphabet::dotted, 20},
    {"glagent-", "gitlab-token", Alphabet::dotted, 20},
    {"gloas-", "gitlab-token", Alphabet::dotted, 20},
    {"glsoat-", "gitlab-token", Alphabet::dotted, 20},
    {"glffct-", "gitlab-token", Alphabet::dotted, 20},
    {"GR1348941", "gitlab-token", Alphabet::base64url, 20},
    {"xoxa-", "slack-token", Alphabet::base64url, 10},
    {"xoxb-", "slack-token", Alphabet::base64url, 10},
    {"xoxc-", "slack-token", Alphabet::base64url, 10},
    {"xoxd-", "slack-token", Alphabet::base64, 10},
    {"xoxe-", "slack-token", Alphabet::base64url, 10},
    {"xoxe.", "slack-token", Alphabet::base64url, 16},
    {"xoxo-", "slack-token", Alphabet::base64url, 20, true},
    {"xoxp-", "slack-token", Alphabet::base64url, 10},
    {"xoxr-", "slack-token", Alphabet::base64url, 10},
    {"xoxs-", "slack-token", Alphabet::base64url, 10},
    {"xapp-", "slack-token", Alphabet::base64url, 16, true},
    {"hooks.slack.com/", "slack-webhook", Alphabet::path, 28},
    {"AKIA", "aws-key", Alphabet::capitals, 16},
    {"ASIA", "aws-key", Alphabet::capitals, 16, true},
    {"ABIA", "aws-key", Alphabet::capitals, 16, true},
    {"ACCA", "aws-key", Alphabet::capitals, 16, true},
    {"AIza", "google-key", Alphabet::base64url, 30},
    {"ya29.", "google-token", Alphabet::dotted, 20},
    {"1//0", "google-token", Alphabet::base64url, 30, true},
    {"GOCSPX-", "google-secret", Alphabet::base64url, 20},
    {"sk_live_", "stripe-key", Alphabet::alnum, 10, true},
    {"sk_test_", "stripe-key", Alphabet::alnum, 10, true},
    {"rk_live_", "stripe-key", Alphabet::alnum, 10, true},
    {"rk_test_", "stripe-key", Alphabet::alnum, 10, true},
    {"whsec_", "stripe-key", Alphabet::base64, 16},
    {"npm_", "npm-token", Alphabet::alnum, 30},
    {"hf_", "huggingface-token", Alphabet::alnum, 30},
    {"api_org_", "huggingface-token", Alphabet::alnum, 30},
    {"pypi-AgE", "pypi-token", Alphabet::base64url, 30},
});

}  // namespace annals::redact
