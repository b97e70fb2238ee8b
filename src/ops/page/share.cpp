#include "ops/page/share.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/hash.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "ops/context/context.hpp"
#include "ops/output/json.hpp"
#include "ops/output/text.hpp"
#include "ops/page/files.hpp"
#include "redact/output.hpp"

namespace annals::ops {
namespace {

// Each after those that it imports.
constexpr std::array shared_modules{"dom.js",   "format.js", "charts.js",  "diff.js",
                                    "event.js", "reader.js", "profile.js", "shared.js"};

// A page without a server cannot import modules, so they are joined and their imports dropped.
std::string as_one_script() {
  std::string script;
  for (const char* name : shared_modules) {
    for (const std::string_view line : split(web_file(name), '\n')) {
      if (!line.starts_with("import ")) script.append(line).append("\n");
    }
  }
  return script;
}

void mask_for_outside(Json& json) {
  if (json.is_string())
    json = redact::escape_for(json.get_ref<const std::string&>(), redact::Destination::outside);
  if (json.is_structured()) std::ranges::for_each(json, mask_for_outside);
}

// Without "<", nothing in it can end its element.
std::string as_script_data(const Json& json) {
  std::string data;
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace))
    data += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return data;
}

}  // namespace

SharedPage share_page(Context& context, const std::optional<std::string>& out, Json answers) {
  mask_for_outside(answers);
  std::string html =
      fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'">
<title>Annals</title>
<style nonce="{0}">{1}</style>
<main><noscript>This page needs JavaScript.</noscript></main>
<script type="application/json" id="data">{2}</script>
<script type="module" nonce="{0}">{3}</script>
</html>
)",
                  random_hex(16), web_file("style.css"), as_script_data(answers), as_one_script());
  if (!out && !context.caller.client().is_person) return {.html = std::move(html)};
  const std::string name =
      out ? *out : fmt::format("annals-{}-{}.html", answers.begin().key(), random_hex(3));
  SharedPage page{.file = context.caller.output_path(name)};
  write_file_atomically(page.file, html);
  return page;
}

Json to_json(const SharedPage& page) {
  return page.file.empty() ? Json{{"html", page.html}} : Json{{"out", page.file}};
}

TextOutput to_text(const SharedPage& page, const Style& /*style*/) {
  return {.result = page.html,
          .notes = page.file.empty() ? "" : fmt::format("Wrote {}\n", page.file)};
}

}  // namespace annals::ops
