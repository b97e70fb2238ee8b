// What programs rely on is pinned in tests/fixtures/interface.txt, one promise a line.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "cli/agent.hpp"
#include "ops/operations.hpp"

namespace annals::testing {
namespace {

using Promises = std::set<std::string>;

void add_parameters(Promises& promises, std::string_view command,
                    std::span<const ops::Parameter> parameters) {
  constexpr std::array types{"flag", "text", "count", "duration", "time"};
  constexpr std::array uses{"",          " repeatable",  " list",      " required",
                            " optional", " one or more", " any number"};
  int position = 0;
  for (const ops::Parameter& parameter : parameters) {
    promises.insert(
        fmt::format("{}: {}{} {}{}", command,
                    parameter.is_positional() ? fmt::format("argument {} ", ++position) : "--",
                    parameter.name, types.at(static_cast<std::size_t>(parameter.type)),
                    uses.at(static_cast<std::size_t>(parameter.use))));
  }
}

void add_commands(Promises& promises) {
  add_parameters(promises, "any", ops::common_parameters());
  for (const ops::Operation* operation : ops::operations()) {
    promises.insert(fmt::format("{}: command", operation->name));
    add_parameters(promises, operation->name, operation->parameters());
    if (operation->frontends == ops::Frontends::command_line) continue;
    std::string route(operation->name);
    std::ranges::replace(route, ' ', '/');
    promises.insert(fmt::format("{}: route {} /api/{}", operation->name,
                                operation->frontends == ops::Frontends::all ? "GET" : "POST",
                                route));
  }
}

void add_fields(Promises& promises, const std::string& path, const Json& value) {
  if (path.ends_with("events[].arguments")) {
    promises.insert(path);  // Its members are the host's.
  } else if (value.is_object()) {
    for (const auto& [name, member] : value.items())
      add_fields(promises, fmt::format("{}.{}", path, name), member);
  } else if (value.is_array()) {
    promises.insert(path + "[]");
    for (const Json& item : value) add_fields(promises, path + "[]", item);
  } else {
    promises.insert(value.is_null()
                        ? path
                        : fmt::format("{} {}", path,
                                      value.is_number_integer() ? "integer" : value.type_name()));
  }
}

void add_answers(Promises& promises, Agent& agent) {
  const bench::ScratchPostgres server({"fsync=off"});
  const Output tour = agent.execute({{"bash", source_path("tests/release/tour.sh"), ANNALS_PROGRAM,
                                      agent.path("tour"), server.url()},
                                     Environment(agent.variables)});
  ASSERT_EQ(tour.status, 0) << tour.err;
  list_folder(agent.path("tour/answers"), [&](const FolderEntry& file) {
    const std::string_view command = file.name.substr(4);
    if (ops::operation_named(command)->starts_frontend()) return;
    add_fields(
        promises, fmt::format("{}: json ", command),
        Json::parse(read_whole(fmt::format("{}/{}", agent.path("tour/answers"), file.name))));
  });
  add_fields(promises, "any: json ", Json::parse(agent.run({"--json", "serach"}).out));
}

void add_tools(Promises& promises, Agent& agent) {
  const Json tools = agent.talk(
      {Agent::handshake(), {{"id", 1}, {"method", "tools/list"}}})["1"]["result"]["tools"];
  for (const Json& tool : tools) {
    const std::string name = "mcp: tool " + tool["name"].get<std::string>();
    promises.insert(name + " requires " +
                    tool["inputSchema"].value("required", Json::array()).dump());
    for (const auto& [argument, schema] : tool["inputSchema"]["properties"].items()) {
      promises.insert(fmt::format("{} {} {}", name, argument, schema["type"].dump()));
      for (const Json& choice : schema.value("enum", Json::array()))
        promises.insert(fmt::format("{} {} = {}", name, argument, choice.dump()));
    }
  }
}

Words without(const Promises& some, const Promises& others) {
  Words rest;
  std::ranges::set_difference(some, others, std::back_inserter(rest));
  return rest;
}

TEST(Interface, KeepsEveryCommandFlagFieldToolAndRoute) {
  Agent agent;
  Promises offered;
  add_commands(offered);
  add_answers(offered, agent);
  add_tools(offered, agent);
  const std::string file = read_fixture("interface.txt");
  const std::vector<std::string_view> lines = split(trim(file), '\n');
  const Promises pinned(lines.begin(), lines.end());
  write_file_atomically(ANNALS_BUILD_DIR "/interface.txt",
                        join({offered.begin(), offered.end()}, "\n") + "\n");
  EXPECT_EQ(join(without(pinned, offered), "\n"), "") << "These were promised, and are gone.";
  EXPECT_EQ(join(without(offered, pinned), "\n"), "")
      << "These are new. To pin them, copy " ANNALS_BUILD_DIR "/interface.txt to tests/fixtures.";
}

}  // namespace
}  // namespace annals::testing
