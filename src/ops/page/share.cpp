#include "ops/page/share.hpp"

#include <fmt/core.h>

#include <utility>

#include "agent/identity.hpp"
#include "base/hash.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "ops/context/context.hpp"
#include "ops/core/result.hpp"
#include "ops/output/json.hpp"
#include "ops/output/text.hpp"
#include "ops/page/files.hpp"
#include "redact/output.hpp"
#include "redact/user_names.hpp"

namespace annals::ops {
namespace {

constexpr const char* page_start = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'">
<title>Annals</title>
<style nonce="{0}">{1}</style>
<div id="page"><noscript>This page needs JavaScript.</noscript></div>
<script type="application/json" id="data">)";

constexpr const char* page_end = R"(</script>
<script type="module" nonce="{0}">{1}</script>
</html>
)";

void learn_names(const Json& json, redact::UserNames& names) {
  if (json.is_string()) names.learn_from(json.get_ref<const std::string&>());
  if (!json.is_structured()) return;
  for (const auto& [key, value] : json.items()) {
    if (json.is_object()) names.learn_from(key);
    learn_names(value, names);
  }
}

redact::UserNames user_names_in(const SharedData& data, const Environment& environment) {
  redact::UserNames names;
  names.add(agent::system_user(environment));
  names.learn_from(environment.get("HOME"));
  names.learn_from(data.folder);
  learn_names(data.answers, names);
  if (data.each_event) data.each_event([&](const Json& event) { learn_names(event, names); });
  return names;
}

// The page needs our own keys and kinds as they are. Below some members, the keys are a log's.
void mask(Json& json, const redact::UserNames& names, bool is_from_log = false) {
  const auto masked = [&](std::string_view text) {
    return names.masked(redact::escape_for(text, redact::Destination::outside));
  };
  if (json.is_string()) json = masked(json.get_ref<const std::string&>());
  if (json.is_array()) {
    for (Json& item : json) mask(item, names, is_from_log);
  }
  if (!json.is_object()) return;
  Json members = Json::object();
  for (const auto& [key, value] : json.items()) {
    if (is_from_log || key != "kind") mask(value, names, is_from_log || key == "arguments");
    members[is_from_log ? masked(key) : key] = std::move(value);
  }
  json = std::move(members);
}

// Without "<", nothing in it can end its element.
std::string as_script_data(Json json, const redact::UserNames& names) {
  mask(json, names);
  std::string data;
  for (const char c : serialise(json))
    data += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return data;
}

void write_page(const SharedData& data, const redact::UserNames& names,
                const std::function<void(std::string_view)>& write) {
  const std::string nonce = random_hex(16);
  write(fmt::format(page_start, nonce, web_file("style.css")));
  write(R"({"events":[)");
  bool is_first = true;
  if (data.each_event)
    data.each_event([&](Json event) {
      write((std::exchange(is_first, false) ? "" : ",") + as_script_data(std::move(event), names));
    });
  write("]," + as_script_data(data.answers, names).substr(1));
  write(fmt::format(page_end, nonce, web_file("app.js")));
}

}  // namespace

SharedPage share_page(Context& context, const std::optional<std::string>& out,
                      const SharedData& data) {
  const Client& client = context.caller.client();
  const redact::UserNames names = user_names_in(data, client.environment);
  SharedPage page;
  if (out || client.is_person) {
    page.file = context.caller.output_path(
        out.value_or(fmt::format("annals-{}-{}.html", data.answers.begin().key(), random_hex(3))));
    AtomicFile file(page.file);
    write_page(data, names, [&](std::string_view bytes) { file.write(bytes); });
    file.commit();
  } else if (client.stream && !context.caller.options().json) {
    write_page(data, names, client.stream);
  } else {
    write_page(data, names, [&](std::string_view bytes) { page.html += bytes; });
  }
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
