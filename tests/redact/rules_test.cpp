// Tokens are put together at run time, so that no scanner takes this file for a leak.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <random>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "redact/redactor.hpp"

namespace annals::redact {
namespace {

constexpr std::string_view mixed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
constexpr std::string_view hex_digits = "0123456789abcdef";

std::string drawn(std::size_t length, unsigned seed = 1, std::string_view alphabet = mixed) {
  std::mt19937 random(seed);
  std::string text;
  while (text.size() < length) text += alphabet[random() % alphabet.size()];
  return text;
}

std::string redacted(std::string text, const RedactionSettings& settings = {}) {
  Redactor(settings).apply(text);
  return text;
}

using Pairs = std::vector<std::pair<std::string, std::string>>;

void expect_redactions(const Pairs& cases) {
  for (const auto& [text, expected] : cases) EXPECT_EQ(redacted(text), expected);
}

TEST(Redaction, ProviderTokensGoWholeWhereverTheyStand) {
  const Pairs tokens = {
      {"sk-proj-" + drawn(48), "openai-key"},
      {"sk-" + drawn(48), "openai-key"},
      {"sk-ant-api03-" + drawn(40) + "_-" + drawn(30, 2), "anthropic-key"},
      {"ghp_" + drawn(36), "github-token"},
      {"github_pat_" + drawn(22) + "_" + drawn(59, 2), "github-token"},
      {"glpat-" + drawn(20), "gitlab-token"},
      {"xoxb-" + drawn(12, 1, "0123456789") + "-" + drawn(24), "slack-token"},
      {"AKIA" + drawn(16, 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"), "aws-key"},
      {"AIza" + drawn(35), "google-key"},
      {"sk_live_" + drawn(24), "stripe-key"},
      {"npm_" + drawn(36), "npm-token"},
      {"hf_" + drawn(34), "huggingface-token"},
      {"dop_v1_" + drawn(64, 1, hex_digits), "digitalocean-token"},
      {"PMAK-" + drawn(24, 1, hex_digits) + "-" + drawn(34, 2, hex_digits), "postman-key"},
      {"SG." + drawn(22) + "." + drawn(43, 2), "sendgrid-key"},
      {"1234567890:AA" + drawn(33), "telegram-token"},
      {"pat" + drawn(14) + "." + drawn(64, 1, hex_digits), "airtable-token"},
      {drawn(14) + ".atlasv1." + drawn(67, 2), "terraform-token"},
      {drawn(3) + "8Q~" + drawn(34, 2), "azure-secret"},
      {"eyJ" + drawn(20) + ".eyJ" + drawn(30, 2) + "." + drawn(43, 3), "jwt"},
  };
  const Pairs settings = {
      {"", ""}, {"use ", " now"}, {"(\"", "\")"}, {"a\\n", "\\n"}, {"键", "。"}};
  for (const auto& [token, kind] : tokens) {
    for (const auto& [before, after] : settings) {
      EXPECT_EQ(redacted(std::string(before).append(token).append(after)),
                std::string(before).append("[redacted:").append(kind).append("]").append(after));
    }
  }
}

TEST(Redaction, CredentialsOfHttpGo) {
  expect_redactions({
      {"Authorization: Bearer abc123def", "Authorization: Bearer [redacted:bearer-token]"},
      {"Authorization: Basic dXNlcjpwYXNz", "Authorization: Basic [redacted:basic-auth]"},
      {"postgres://app:x@db/shop", "postgres://app:[redacted:password]@db/shop"},
      {"redis://:p@ss/w@example.com:6379", "redis://:[redacted:password]@example.com:6379"},
      {"https://u:" + std::string(100'000, 'p') + "@example.com/",
       "https://u:[redacted:password]@example.com/"},
  });
}

TEST(Redaction, APrivateKeyGoesAndAnUnclosedOneTakesTheRest) {
  const std::string opening = std::string("-----BEGIN RSA PRIVATE") + " KEY-----\nabc\ndef\n";
  expect_redactions({
      {"a\n" + opening + "-----END RSA PRIVATE KEY-----\nb", "a\n[redacted:private-key]\nb"},
      {"a\n" + opening + "and more", "a\n[redacted:private-key]"},
  });
}

TEST(Redaction, PasswordsInCommandsGo) {
  expect_redactions({
      {"mysql -u root -phunter2 shop", "mysql -u root -p[redacted:password] shop"},
      {"curl -u bot:hunter2 example.com", "curl -u bot:[redacted:password] example.com"},
      {R"(curl -u "o'brien:hunter2")", R"(curl -u "o'brien:[redacted:password]")"},
      {R"(curl -u"`",€)", R"(curl -u"`",[redacted:password])"},
      {R"(curl -u 'o'\''brien:hunter2')", R"(curl -u 'o'\''brien:[redacted:password]')"},
      {R"(mysql -p'hun'"'"'ter2' shop)", "mysql -p'[redacted:password]' shop"},
      {R"(DB_PASSWORD='hun8'\''ter2' go)", "DB_PASSWORD='[redacted:password]' go"},
      {R"(sh -c 'DB_PASSWORD='\''hun8ter2'\'' go')",
       R"(sh -c 'DB_PASSWORD='\''[redacted:password]'\'' go')"},
      {"sshpass -p 'a b' ssh -p 22 box", "sshpass -p '[redacted:password]' ssh -p 22 box"},
      {"tool --password=hunter2 -v", "tool --password=[redacted:password] -v"},
      {"tool --password hunter2 -v", "tool --password [redacted:password] -v"},
  });
}

TEST(Redaction, ValuesOfSecretNamesGoInAnyStyle) {
  expect_redactions({
      {"export DB_PASSWORD=correcthorse", "export DB_PASSWORD=[redacted:password]"},
      {"PGPASSWORD=correcthorse psql", "PGPASSWORD=[redacted:password] psql"},
      {R"({"apiKey": "blue-otter-9", "n": 1})", R"({"apiKey": "[redacted:key]", "n": 1})"},
      {R"({\"client_secret\":\"blueotter\"})", R"({\"client_secret\":\"[redacted:secret]\"})"},
      {"auth-token: blueotter99\r\nport: 1", "auth-token: [redacted:token]\r\nport: 1"},
      {"password: blue otter river", "password: [redacted:password]"},
      {"const dbPassword = 'blue otter';", "const dbPassword = '[redacted:password]';"},
      {"<password>blueotter</password>", "<password>[redacted:password]</password>"},
      {"数据库密码是 blueotter9，别外传", "数据库密码是 [redacted:password]，别外传"},
  });
}

TEST(Redaction, SecretsThatNoEqualsSignGivesAwayGo) {
  const std::string hex = drawn(40, 1, "0123456789abcdef");
  expect_redactions({
      {R"(#define API_KEY "blueotter")", R"(#define API_KEY "[redacted:key]")"},
      {"ENV DB_PASSWORD blueotter", "ENV DB_PASSWORD [redacted:password]"},
      {R"(os.getenv("DB_PASSWORD", "blueotter"))",
       R"(os.getenv("DB_PASSWORD", "[redacted:password]"))"},
      {R"(db.setPassword("blueotter");)", R"(db.setPassword("[redacted:password]");)"},
      {"CREATE USER a IDENTIFIED BY 'otter';",
       "CREATE USER a IDENTIFIED BY '[redacted:password]';"},
      {"alter role a with password 'blueotter'",
       "alter role a with password '[redacted:password]'"},
      {"openssl enc -pass pass:otter -d", "openssl enc -pass pass:[redacted:password] -d"},
      {"https://" + hex + "@example.com/a", "https://[redacted:token]@example.com/a"},
      {"Cookie: theme=dark; sessionid=" + hex, "Cookie: theme=dark; sessionid=[redacted:cookie]"},
      {"DB_PASSWORD=my.pass.word", "DB_PASSWORD=[redacted:password]"},
      {"STRIPE_KEY=hunter2hunter2", "STRIPE_KEY=[redacted:key]"},
  });
}

TEST(Redaction, ColourCodesHideNothing) {
  expect_redactions({
      {"\x1B[01;31m\x1B[KDB_PASSWORD\x1B[m\x1B[K=blueotter", "DB_PASSWORD=[redacted:password]"},
      {"\x1B[34;1m\"token\"\x1B[0m: \x1B[0;32m\"blueotter\"", R"("token": "[redacted:token]")"},
      {"a\x1B[\x1B[1mmb\x1B(B \x1B[2J m", "ab \x1B[2J m"},
  });
}

TEST(Redaction, RandomRunsGo) {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    const std::string run = "a1B" + drawn(29 + seed % 40, seed);
    EXPECT_EQ(redacted("got " + run + " back"), "got [redacted:high-entropy] back") << run;
  }
}

TEST(Redaction, LookAlikesSurvive) {
  const std::vector<std::string> harmless = {
      "commit " + drawn(40, 1, "0123456789abcdef"),
      "3F2504E0-4f89-41d3-9a0c-0305e82c3301",
      "/srv/Project2/src/main/java/com/example/Http2ClientFactory/Base64Encoder.java",
      "AbstractHttp2ConnectionHandlerBuilderFactory64Test",
      R"("integrity": "sha512-)" + drawn(86) + "==\"",
      "API_KEY=$OPENAI_API_KEY",
      "password: ${DB_PASSWORD}",
      "postgres://app:$PASSWORD@db/shop",
      "tokenizer = load_tokenizer()",
      "const token = await readToken(request);",
      "max_tokens: 128000000",
      "password_file=/run/secrets/db",
      "PASSWORD=unset",
      "see that the tests pass: `make -C src test`",
      "const THEME_KEY = 'shop-theme'; CACHE_KEY=shop-products",
      "rows are identified by their number",
      "settings(TOKEN=config.api_token, debug=True)",
      "http://localhost:8080/@scope/name",
      "mkdir -p build && mysql -p shop",
      "task-learn-compatible-estimators-for-everyone",
      "-----BEGIN PUBLIC KEY-----",
  };
  for (const std::string& text : harmless) EXPECT_EQ(redacted(text), text);
}

TEST(Redaction, UsersAddRulesAndExceptions) {
  const RedactionSettings settings{.rules = {{"ticket", R"(TCK-\d{4})"}, {"pin", R"(pin (\d+))"}},
                                   .exceptions = {"example.*"}};
  EXPECT_EQ(redacted("TCK-1234, pin 42", settings), "[redacted:ticket], pin [redacted:pin]");
  EXPECT_EQ(redacted("SECRET=example123 TOKEN=anexample1", settings),
            "SECRET=example123 TOKEN=[redacted:token]");
  EXPECT_NE(Redactor(settings).version(), Redactor().version());
  EXPECT_THROW(Redactor({.rules = {{"bad", "(a"}}}), Error);
}

TEST(Redaction, ACommandsNameInAStringIsNoPassword) {
  std::string text;
  for (int count = 0; count < 1000; ++count) text += "wpa_passphrase \"";
  EXPECT_TRUE(redacted(text) == text);
}

TEST(Redaction, ARuleThatNeverRestsCostsOnlyItsLine) {
  // It finds one more letter behind each marker.
  const RedactionSettings settings{.rules = {{"step", R"([^a-z\n](z))"}}};
  EXPECT_EQ(redacted("before\n " + std::string(40, 'z') + "\nafter", settings),
            "before\n[redacted:step]\nafter");
}

TEST(Redaction, GeneratedPasswordsGoWithoutQuotes) {
  const std::string alphabet = std::string(mixed) + "!@#$%^&*()[]{}<>-_=+";
  int missed = 0;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    const std::string password = drawn(16, seed, alphabet);
    const std::string kept = redacted("DB_PASSWORD=" + password);
    if (contains(kept, password.substr(1, 5)) || contains(kept, password.substr(10, 5))) ++missed;
  }
  // A few are valid code or a variable's name by chance.
  EXPECT_LE(missed, 10);
}

TEST(Redaction, AnyMixtureLosesItsTokenAndIsThenStable) {
  const std::string token = "ghp_" + drawn(36);
  const std::vector<std::string> pieces = {"password",   "=",
                                           ":",          " ",
                                           "\n",         "\"",
                                           "'",          "\\",
                                           "://",        "@",
                                           "Bearer ",    "mysql -p",
                                           "密码",       "[redacted:",
                                           "]",          "eyJ",
                                           ".",          "--token",
                                           "é",          "$",
                                           "{",          "abcdefgh",
                                           drawn(33, 7), token,
                                           "|",          ",",
                                           "<<<",        "echo ",
                                           "sudo -S ",   "21\t",
                                           "+",          "value: ",
                                           ":5432:",     "kind: Secret",
                                           "otp",        "481516"};
  EXPECT_TRUE(rc::check([&] {
    std::string text;
    for (const auto& piece :
         *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))) {
      text += piece;
    }
    const std::string once = redacted(text);
    RC_ASSERT(!contains(once, token.substr(8, 20)));
    RC_ASSERT(redacted(once) == once);
  }));
}

}  // namespace
}  // namespace annals::redact
