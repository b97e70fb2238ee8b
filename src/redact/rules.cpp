#include "redact/rules.hpp"

#include <array>

#include "redact/commands.hpp"
#include "redact/provider_tokens.hpp"

namespace annals::redact {
namespace {

struct Watch {
  std::string_view literal;  // Three bytes or more, in any case.
  Rule rule = nullptr;
  std::size_t row = 0;
};

constexpr auto single_watches = std::to_array<Watch>({
    {"eyJ", find_jwt},
    {"-BEGIN ", find_private_key},
    {"- BEGIN ", find_private_key},
    {"Private-Lines:", find_putty_key},
    {"://", find_url_password},
    {":\\/\\/", find_url_password},
    {"authorization", find_authorization},
    {"cookie", find_cookies},
    {"identified by ", find_introduced_password},
    {"_password by ", find_introduced_password},
    {"-pass pass:", find_introduced_password},
    {"-passin pass:", find_introduced_password},
    {"-passout pass:", find_introduced_password},
    {"-password pass:", find_introduced_password},
    {"bearer ", find_bearer},
    {"basic ", find_basic},
    {"pass", find_assignment},
    {"pwd", find_assignment},
    {"secret", find_assignment},
    {"token", find_assignment},
    {"key", find_assignment},
    {"cred", find_assignment},
    {"auth", find_assignment},
    {"密码", find_chinese_phrase},
    {"密碼", find_chinese_phrase},
    {"口令", find_chinese_phrase},
    {"密钥", find_chinese_phrase},
    {"密鑰", find_chinese_phrase},
    {"秘钥", find_chinese_phrase},
    {"金鑰", find_chinese_phrase},
    {"令牌", find_chinese_phrase},
});

constexpr auto watches = [] {
  std::array<Watch, single_watches.size() + token_families.size() + password_commands.size()> all;
  std::size_t count = 0;
  for (const Watch& watch : single_watches) all[count++] = watch;
  for (std::size_t row = 0; row < token_families.size(); ++row) {
    all[count++] = {token_families[row].prefix, find_provider_token, row};
  }
  for (std::size_t row = 0; row < password_commands.size(); ++row) {
    all[count++] = {password_commands[row].program, find_command_password, row};
  }
  return all;
}();

constexpr std::uint32_t shift_in(std::uint32_t window, char c) {
  return (window << 8U) | static_cast<unsigned char>(c);
}

constexpr unsigned slot_bits = 14;

// Hashes the last three bytes, without the bit that tells a letter's case.
constexpr std::size_t slot_of(std::uint32_t window) {
  return ((window & 0xDFDFDFU) * 0x9E3779B1U) >> (32 - slot_bits);
}

// Chains of the watches that share a slot. A link is an index plus one, and zero ends a chain.
struct WatchIndex {
  std::array<std::uint8_t, std::size_t{1} << slot_bits> first{};
  std::array<std::uint8_t, watches.size()> next{};
};
static_assert(watches.size() < 256);

constexpr WatchIndex watch_index = [] {
  WatchIndex index;
  for (std::size_t i = 0; i < watches.size(); ++i) {
    std::uint32_t window = 0;
    for (const char c : watches[i].literal.substr(0, 3)) window = shift_in(window, c);
    index.next[i] = index.first[slot_of(window)];
    index.first[slot_of(window)] = static_cast<std::uint8_t>(i + 1);
  }
  return index;
}();

using WakeOffsets = std::array<std::size_t, watches.size()>;

// Not inlined, so that the loop over bytes keeps its state in registers.
[[gnu::noinline]] void wake_rules(Scan& scan, std::size_t offset, std::size_t link,
                                  WakeOffsets& asleep_until) {
  for (; link != 0; link = watch_index.next[link - 1]) {
    const Watch& watch = watches[link - 1];
    if (offset < asleep_until[link - 1] || !scan.has(offset, watch.literal)) continue;
    asleep_until[link - 1] = watch.rule(scan, {offset, offset + watch.literal.size(), watch.row});
  }
}

}  // namespace

void apply_built_in_rules(Scan& scan) {
  const std::string_view text = scan.text;
  if (text.size() < 3) return;
  WakeOffsets asleep_until{};
  std::uint32_t window = shift_in(shift_in(0, text[0]), text[1]);
#pragma GCC unroll 4
  for (std::size_t i = 2; i < text.size(); ++i) {
    window = shift_in(window, text[i]);
    const std::size_t link = watch_index.first[slot_of(window)];
    if (link != 0) [[unlikely]] {
      wake_rules(scan, i - 2, link, asleep_until);
    }
  }
  find_random_runs(scan);
}

}  // namespace annals::redact
