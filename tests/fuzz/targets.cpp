// What scripts/fuzz runs. ANNALS_FUZZ names the target.
#include <cstdio>
#include <cstring>
#include <map>
#include <utility>

#include "base/os/environment.hpp"
#include "base/text.hpp"
#include "board/pages.hpp"
#include "frontends/mcp/serve.hpp"
#include "graph/graph.hpp"
#include "graph/plan/plan.hpp"
#include "hosts/hosts.hpp"
#include "impact/core/language.hpp"
#include "impact/javascript/evaluator.hpp"
#include "search/search.hpp"
#include "shell/invocation.hpp"

namespace annals::testing {
namespace {

void fuzz_scanner(std::string_view input) {
  for (const char* path : {"a.ts", "a.jsx", "a.py", "a.vue", "a.scss", "a.astro", "a.mdx", "a.md",
                           "a.go", "a.rs", "uv.lock"}) {
    std::ignore = impact::scan(path, input);
    std::ignore = impact::outline(path, input);
  }
  std::ignore = impact::read_yaml(input);
  std::ignore = impact::read_data(input);
}

void fuzz_query(std::string_view input) {
  using namespace graph;
  static const Schema schema =
      read_schema(read_file(ANNALS_SOURCE_DIR "/tests/fixtures/graph/town.toml", 1 << 20));
  BoundQuery query = bind_query(parse_query(input), input, schema, {{"a", typed_argument("1")}});
  plan_query(query, schema, [](std::size_t table) { return 10 * table; });
  std::ignore = describe_plan(query, schema);
  if (is_point_read(query, schema)) std::ignore = select_for(query, schema, Dialect::postgres);
}

// What holds on any input.
void require(bool holds) {
  if (!holds) std::abort();
}

const std::string& scratch() {
  static const std::string folder(Environment::of_process().get("TMPDIR"));
  return folder;
}

void fuzz_logs(std::string_view input) {
  const std::string path = scratch() + "/log.jsonl";
  File::open_to_write(path).replace(input);
  const hosts::Host* host = hosts::detect_host(path);
  if (host == nullptr) host = &hosts::all()[input.size() % hosts::all().size()];
  // A new reader for each batch, so that every cursor is put to use.
  for (hosts::Batch batch; !batch.is_last;) {
    batch = host->open(path, batch.cursor)->next();
    for (const hosts::SessionEvents& found : batch.sessions) {
      for (const Event& event : found.events) require(json::is_valid_utf8(event.text));
    }
  }
}

void fuzz_redaction(std::string_view input) {
  std::string text = valid_utf8(input);
  redact::Redactor().apply(text);
  std::string again = text;
  redact::Redactor().apply(again);
  require(again == text && json::is_valid_utf8(text));
}

void fuzz_shell(std::string_view input) {
  const std::vector<shell::Command> commands = shell::parse(input).commands;
  for (std::size_t at = 0; at < commands.size(); ++at) {
    require(!commands[at].piped_from || commands[at].piped_from < at);
    for (const shell::Word& word : commands[at].words) {
      require(word.begin < word.end && word.end <= input.size());
      require(word.text.size() <= word.end - word.begin);
    }
  }
  std::ignore = shell::invocations(input);
  // Any text, once quoted, is one word that reads back the same.
  const shell::Script echo = shell::parse("echo " + shell_quoted(input));
  require(echo.commands.at(0).words.at(1).text == input);
}

ops::RawArguments demo_arguments() {
  ops::RawArguments arguments;
  arguments.add({"demo"}, "");
  arguments.add({"timeout", ops::Type::duration}, "200ms");
  return arguments;
}

ops::Client scratch_client() {
  return {.environment = Environment::of_process(), .warn = [](const std::string& /*message*/) {}};
}

// As a token is, and as the numbers of one that is rightly signed.
void fuzz_pages(std::string_view input) {
  static ops::Context context(scratch_client(), ops::common_arguments_in(demo_arguments()));
  static const history::ImportReport imported = context.importer.catch_up();
  const board::Selection selection{static_cast<board::List>(input.size() % 6)};
  const auto page_at = [&](std::string_view token) {
    return board::read_page(context.stores.board_store(), context.stores.board_scope(), selection,
                            token, 1);
  };
  search::SearchRequest request{
      .query = "pool", .sessions = {.scope = history::Scope::everything()}, .limit = 1};
  static const std::string first = search::search(context.stores.history(), request).next_page;
  if (input.size() < sizeof(board::Walk)) {
    request.page =
        std::string(input) + (input.size() % 2 == 0 ? first.substr(first.find('-')) : "");
    require(search::search(context.stores.history(), request).findings.hits.size() <= 1);
  } else if (input.front() == 'x') {
    std::ignore = page_at(input.substr(1));
  } else {
    board::Page page = page_at("");
    std::memcpy(&page.walk, input.data(), sizeof page.walk);
    page.members = {page.walk.last};
    page.has_more = true;
    require(page_at(page.token_after(1)).members.size() <= 1);
  }
}

void fuzz_mcp(std::string_view input) {
  std::string lines =
      "{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"initialize\"}\n" + std::string(input);
  char* bytes = nullptr;
  std::size_t size = 0;
  std::FILE* const own_input = std::exchange(stdin, fmemopen(lines.data(), lines.size(), "r"));
  std::FILE* const own_output = std::exchange(stdout, open_memstream(&bytes, &size));
  mcp::serve(demo_arguments(), scratch_client());
  std::fclose(std::exchange(stdin, own_input));
  std::fclose(std::exchange(stdout, own_output));
  const std::unique_ptr<char, decltype(&std::free)> answers(bytes, std::free);
  json::Parser parser;
  for (const std::string_view line : split(trim({bytes, size}), '\n')) {
    const json::Value answer = parser.parse(line).root;
    require(answer["id"].exists() || answer["error"].exists());
    require(
        !answer["result"]["content"].first_item()["text"].text().starts_with("error (internal)"));
  }
}

using Target = void (*)(std::string_view);

Target chosen_target() {
  const std::map<std::string_view, Target> targets{
      {"logs", fuzz_logs},  {"redaction", fuzz_redaction}, {"pages", fuzz_pages},
      {"mcp", fuzz_mcp},    {"scanner", fuzz_scanner},     {"query", fuzz_query},
      {"shell", fuzz_shell}};
  return targets.at(Environment::of_process().get("ANNALS_FUZZ"));
}

}  // namespace
}  // namespace annals::testing

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) try {
  static const auto target = annals::testing::chosen_target();
  target({bytes, size});
  return 0;
} catch (const annals::Error&) {
  return 0;  // A refusal is an answer; any other exception is a fault.
}
