#include "api/web.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "api/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

namespace annals::api {
namespace {

// Each after those that it imports.
constexpr std::array shared_modules{"dom.js",   "format.js", "charts.js",  "diff.js",
                                    "event.js", "reader.js", "profile.js", "shared.js"};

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

std::string_view web_file(std::string_view name) {
  const auto found = std::ranges::find(web_files(), name, &EmbeddedFile::path);
  return found != web_files().end() ? found->content : "";
}

SharedPage share(Context& context, const Arguments& arguments,
                 const std::vector<std::pair<const char*, Result>>& answers) {
  Json data;
  for (const auto& [route, answer] : answers) data[route] = Json::parse(to_json(answer));
  // What the page does not show, nobody checks before they share it.
  if (data.contains("show")) {
    for (const char* hidden : {"cwd", "workspace", "parent"}) data["show"]["session"].erase(hidden);
    if (arguments.has("around")) data["show"]["session"].erase("title");
  }
  mask_for_outside(data);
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
                  random_hex(16), web_file("style.css"), as_script_data(data), as_one_script());
  if (!arguments.has("out") && !context.caller().is_person) return {.html = std::move(html)};
  const std::string name =
      arguments.has("out") ? arguments.text("out")
                           : fmt::format("annals-{}-{}.html", answers.front().first, random_hex(3));
  SharedPage page{context.output_path(name)};
  write_file_atomically(page.file, html);
  return page;
}

Json encode(const SharedPage& page) {
  return page.file.empty() ? Json{{"html", page.html}} : Json{{"out", page.file}};
}

}  // namespace annals::api
