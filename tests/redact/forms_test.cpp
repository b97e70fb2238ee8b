// Everyday forms, from tests/fixtures/redaction, each as agents show it: behind every kind of line
// prefix, and inside JSON.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <array>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "redact/redactor.hpp"
#include "support/scratch.hpp"

namespace annals::redact {
namespace {

constexpr auto passwords =
    std::to_array<std::string_view>({"Vk4mzr8Tq2w", "Falcon734!", "hunter2"});

// {0} is the line's number.
constexpr auto prefixes = std::to_array<std::string_view>({
    "",
    "{0:6}\t",
    "{0:6}→",
    "{0:05}| ",
    "L{0}: ",
    "{0}:",
    "+",
    "-",
    "{0:4} +  ",
    "deploy/a-b.yaml:{0}:",
    "a.yaml-{0}-",
    "conf/a.yaml:",
    "web-1  | ",
    "web-1  | 2026-03-14T09:26:53Z ",
    "# ",
    "// ",
    "{0:6}\t+# ",
    "a.diff:{0}:+",
});

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::vector<std::string> forms_in(std::string_view fixture) {
  const std::string file = testing::read_fixture(fixture);
  std::vector<std::string> forms;
  for (const std::string_view line : split(file, '\n')) {
    if (line.empty() || line.starts_with("##")) continue;
    std::string form = replaced(replaced(std::string(line), "⏎", "\n"), "⇥", "\t");
    form = replaced(form, "HEX", std::string("9c41e7b05d2a48f6") + "a3b17c90de55f214");
    form = replaced(form, "B64", std::string("q7ZxK2mVb9TfLw4R") + "jN8cYh3GdP6sUe1A");
    form = replaced(form, "LABEL", "PRIVATE KEY");
    for (const std::string_view password : passwords) {
      forms.push_back(replaced(form, "«PW»", fmt::format("«{}»", password)));
      if (!contains(form, "«PW»")) break;
    }
  }
  return forms;
}

std::string behind(std::string_view prefix, std::string_view form) {
  std::vector<std::string> lines;
  // From 9, so that the numbers change their width.
  int number = 9;
  for (const std::string_view line : split(form, '\n')) {
    lines.push_back(fmt::format(fmt::runtime(prefix), number++).append(line));
  }
  return join(lines, "\n");
}

std::string in_json(const std::string& text) {
  std::string escaped = replaced(replaced(text, "\\", "\\\\"), "\"", "\\\"");
  escaped = replaced(replaced(escaped, "\n", "\\n"), "\t", "\\t");
  return R"({"output":")" + escaped + "\"}";
}

// With a block for everything from `opening` to `closing`.
std::string blanked(std::string text, std::string_view opening, std::string_view closing) {
  for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
    text.replace(at, text.find(closing, at) + closing.size() - at, "█");
  }
  return text;
}

std::string unmarked(const std::string& form) { return replaced(replaced(form, "«", ""), "»", ""); }

std::string after_redaction(std::string text) {
  Redactor().apply(text);
  return text;
}

void expect_only_marked_parts_to_go(const std::string& form) {
  const std::string once = after_redaction(unmarked(form));
  EXPECT_EQ(blanked(once, "[redacted:", "]"), blanked(form, "«", "»"));
  EXPECT_EQ(after_redaction(once), once);
}

void expect_behind_every_prefix(const std::vector<std::string>& forms) {
  for (const std::string& form : forms) {
    for (const std::string_view prefix : prefixes) {
      expect_only_marked_parts_to_go(behind(prefix, form));
      expect_only_marked_parts_to_go(in_json(behind(prefix, form)));
    }
  }
}

TEST(Forms, EachSecretGoesBehindEveryPrefixAndNothingElseDoes) {
  const auto forms = forms_in("redaction/secrets.txt");
  ASSERT_GT(forms.size(), 200U);
  expect_behind_every_prefix(forms);
}

TEST(Forms, CodeLabelsAndPublicDataAreKeptBehindEveryPrefix) {
  const auto forms = forms_in("redaction/harmless.txt");
  ASSERT_GT(forms.size(), 90U);
  expect_behind_every_prefix(forms);
}

TEST(Forms, APrivateKeyGoesBehindEveryPrefix) {
  const std::string key = replaced(
      "-----BEGIN EC LABEL-----\nMHcCAQEEIq7ZxK2mVb9TfLw4R\njN8c==\n-----END EC LABEL-----",
      "LABEL", "PRIVATE KEY");
  for (const std::string_view prefix : prefixes) {
    const std::string text = behind(prefix, key + "\nafter");
    for (const std::string& kept : {after_redaction(text), after_redaction(in_json(text))}) {
      EXPECT_FALSE(contains(kept, "MHcC") || contains(kept, "jN8c")) << kept;
      EXPECT_TRUE(contains(kept, "after")) << kept;
    }
  }
}

TEST(Forms, ADiffLosesBothTheOldAndTheNewValue) {
  expect_only_marked_parts_to_go(
      "   - name: DB_PASSWORD\n-    value: «hunter2»\n+    value: «hunter3»\n   - name: PORT");
  expect_only_marked_parts_to_go(" const apiKey =\n-  \"«blue-otter-8»\";\n+  \"«blue-otter-9»\";");
}

TEST(Forms, AnyMixtureOfCutFormsIsStableAfterOnePass) {
  const auto forms = forms_in("redaction/secrets.txt");
  EXPECT_TRUE(rc::check([&] {
    std::string text;
    for (const auto& form :
         *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(forms))) {
      const std::string whole = unmarked(behind(*rc::gen::elementOf(prefixes), form)) + "\n";
      text += whole.substr(0, *rc::gen::inRange<std::size_t>(0, 2 * whole.size()));
    }
    const std::string once = after_redaction(text);
    RC_ASSERT(after_redaction(once) == once);
    // Rules that never come to rest give up on the whole text.
    RC_ASSERT(once != "[redacted:secret]");
  }));
}

}  // namespace
}  // namespace annals::redact
