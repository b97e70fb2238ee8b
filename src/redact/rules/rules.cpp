#include "redact/rules/rules.hpp"

#include <array>

#include "redact/rules/calls.hpp"
#include "redact/rules/commands.hpp"
#include "redact/rules/provider_tokens.hpp"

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
    {"-END ", find_end_of_private_key},
    {"-BEGIN ", find_public_block},
    {";base64,", find_media_url},
    {"Private-Lines:", find_putty_key},
    {"://", find_url_password},
    {":\\/\\/", find_url_password},
    {"authorization", find_authorization},
    {"&sig=", find_url_signature},
    {"?sig=", find_url_signature},
    {"-Signature=", find_url_signature},
    {"auth", find_encoded_login},
    {"0Q~", find_azure_secret},
    {"1Q~", find_azure_secret},
    {"2Q~", find_azure_secret},
    {"3Q~", find_azure_secret},
    {"4Q~", find_azure_secret},
    {"5Q~", find_azure_secret},
    {"6Q~", find_azure_secret},
    {"7Q~", find_azure_secret},
    {"8Q~", find_azure_secret},
    {"9Q~", find_azure_secret},
    {"sess", find_session_id},
    {"sid=", find_session_id},
    {" s.", find_old_vault_token},
    {"\ts.", find_old_vault_token},
    {"\ns.", find_old_vault_token},
    {"=s.", find_old_vault_token},
    {"\"s.", find_old_vault_token},
    {"'s.", find_old_vault_token},
    {"`s.", find_old_vault_token},
    {"cookie", find_cookies},
    {"identified by ", find_introduced_password},
    {"_password by ", find_introduced_password},
    {"-pass pass:", find_introduced_password},
    {"-passin pass:", find_introduced_password},
    {"-passout pass:", find_introduced_password},
    {"-password pass:", find_introduced_password},
    {"bearer ", find_bearer},
    {"basic ", find_basic},
    {":54", find_pgpass_entry},
    {":64", find_pgpass_entry},
    {":65", find_pgpass_entry},
    {":*:", find_pgpass_entry},
    {":25060:", find_pgpass_entry},
    {":26257:", find_pgpass_entry},
    {":15432:", find_pgpass_entry},
    {"password", find_netrc_password},
    {"$1$", find_password_hash},
    {"$2a$", find_password_hash},
    {"$2b$", find_password_hash},
    {"$2y$", find_password_hash},
    {"$5$", find_password_hash},
    {"$6$", find_password_hash},
    {"$y$", find_password_hash},
    {"$apr1$", find_password_hash},
    {"$argon2", find_password_hash},
    {"{SHA}", find_password_hash},
    {"{SSHA}", find_password_hash},
    {"@tcp(", find_dsn_password},
    {"@unix(", find_dsn_password},
    {"jdbc:oracle:", find_oracle_password},
    {"password", find_secret_column},
    {"secret", find_secret_column},
    {"token", find_secret_column},
    {"api key", find_secret_column},
    {"api_key", find_secret_column},
    {") values", find_inserted_password},
    {"kind", find_kubernetes_secret},
    {"pass", find_assignment},
    {"_pw", find_assignment},
    {"pw=", find_assignment},
    {"pw ", find_assignment},
    {"pw:", find_assignment},
    {"psk", find_assignment},
    {"pwd", find_assignment},
    {"secret", find_assignment},
    {"token", find_assignment},
    {"key", find_assignment},
    {"cred", find_assignment},
    {"auth", find_assignment},
    {"password", find_spoken_secret},
    {"token", find_spoken_secret},
    {"secret", find_spoken_secret},
    {"api key", find_spoken_secret},
    {"пароль", find_spoken_secret},
    {"Пароль", find_spoken_secret},
    {"passwort", find_spoken_secret},
    {"kennwort", find_spoken_secret},
    {"contraseña", find_spoken_secret},
    {"senha", find_spoken_secret},
    {"mot de passe", find_spoken_secret},
    {"wachtwoord", find_spoken_secret},
    {"hasło", find_spoken_secret},
    {"heslo", find_spoken_secret},
    {"lösenord", find_spoken_secret},
    {"salasana", find_spoken_secret},
    {"parola", find_spoken_secret},
    {"şifre", find_spoken_secret},
    {"mật khẩu", find_spoken_secret},
    {"パスワード", find_spoken_secret},
    {"비밀번호", find_spoken_secret},
    {"login", find_spoken_login},
    {"log in", find_spoken_login},
    {"sign in", find_spoken_login},
    {"creds", find_spoken_login},
    {"credentials", find_spoken_login},
    {"mnemonic", find_seed_phrase},
    {"seed phrase", find_seed_phrase},
    {"seed_phrase", find_seed_phrase},
    {"recovery code", find_recovery_codes},
    {"recovery_code", find_recovery_codes},
    {"backup code", find_recovery_codes},
    {"backup_code", find_recovery_codes},
    {"cvv", find_card_code},
    {"cvc", find_card_code},
    {"otp", find_one_time_code},
    {"mfa", find_one_time_code},
    {"2fa", find_one_time_code},
    {"pin", find_one_time_code},
    {"code", find_one_time_code},
    {"验证码", find_one_time_code},
    {"驗證碼", find_one_time_code},
    {"認証コード", find_one_time_code},
    {"인증번호", find_one_time_code},
    {" is your ", find_announced_code},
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
  std::array<Watch, single_watches.size() + token_families.size() + secret_commands.size() +
                        secret_calls.size()>
      all;
  std::size_t count = 0;
  for (const Watch& watch : single_watches) all[count++] = watch;
  for (std::size_t row = 0; row < token_families.size(); ++row) {
    all[count++] = {token_families[row].prefix, find_provider_token, row};
  }
  for (std::size_t row = 0; row < secret_commands.size(); ++row) {
    all[count++] = {secret_commands[row].words, find_command_secret, row};
  }
  for (std::size_t row = 0; row < secret_calls.size(); ++row) {
    all[count++] = {secret_calls[row].callee, find_call_secret, row};
  }
  return all;
}();

// The first four bytes at `text`, without the bit that tells a letter's case. Compilers make one
// load of this.
constexpr std::uint32_t head_of(const char* text) {
  const auto byte = [text](unsigned i) {
    return static_cast<std::uint32_t>(static_cast<unsigned char>(text[i])) << (8 * i);
  };
  return (byte(0) | byte(1) | byte(2) | byte(3)) & 0xDFDFDFDFU;
}

constexpr std::uint32_t first_three = 0xFFFFFFU;
constexpr unsigned slot_bits = 14;

constexpr std::size_t slot_of(std::uint32_t head) {
  return ((head & first_three) * 0x9E3779B1U) >> (32 - slot_bits);
}

// Chains of the watches that share a slot. A link is an index plus one, and zero ends a chain.
struct WatchIndex {
  struct Entry {
    // The fourth byte rules out most of the places that the first three let through.
    std::uint32_t head = 0;
    std::uint32_t mask = 0;
    std::uint16_t next = 0;
  };
  std::array<std::uint16_t, std::size_t{1} << slot_bits> first{};
  std::array<Entry, watches.size()> entries{};
};

constexpr WatchIndex watch_index = [] {
  WatchIndex index;
  for (std::size_t i = 0; i < watches.size(); ++i) {
    std::array<char, 4> start{};
    std::ranges::copy(watches[i].literal.substr(0, 4), start.begin());
    const std::uint32_t head = head_of(start.data());
    index.entries[i] = {.head = head,
                        .mask = watches[i].literal.size() > 3 ? ~0U : first_three,
                        .next = index.first[slot_of(head)]};
    index.first[slot_of(head)] = static_cast<std::uint16_t>(i + 1);
  }
  return index;
}();

using WakeOffsets = std::array<std::size_t, watches.size()>;

// Not inlined, so that the loop over bytes keeps its state in registers.
[[gnu::noinline]] void wake_rule(Scan& scan, std::size_t offset, std::size_t index,
                                 WakeOffsets& asleep_until) {
  const Watch& watch = watches[index];
  if (offset < asleep_until[index] || !scan.has(offset, watch.literal)) return;
  asleep_until[index] = watch.rule(scan, {offset, offset + watch.literal.size(), watch.row});
}

}  // namespace

void apply_built_in_rules(Scan& scan) {
  const std::string_view text = scan.text;
  WakeOffsets asleep_until{};
  // A trigger in the last three bytes would have no secret after it.
#pragma GCC unroll 4
  for (std::size_t offset = 0; offset + 3 < text.size(); ++offset) {
    const std::uint32_t head = head_of(&text[offset]);
    for (std::size_t link = watch_index.first[slot_of(head)]; link != 0;) [[unlikely]] {
      const WatchIndex::Entry& entry = watch_index.entries[link - 1];
      if ((head & entry.mask) == entry.head) wake_rule(scan, offset, link - 1, asleep_until);
      link = entry.next;
    }
  }
  find_random_runs(scan);
}

}  // namespace annals::redact
