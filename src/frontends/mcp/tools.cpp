#include "frontends/mcp/tools.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/text.hpp"

namespace annals::mcp {
namespace {

using ops::Parameter;
using ops::Type;
using ops::Use;

constexpr std::int64_t max_budget = 20'000;
constexpr std::size_t max_actions_named = 5;  // In the description of a parameter that they take.
constexpr std::string_view usual_timeout = "8s";

// A tool, and the row of the operation table that declares it.
struct Tool : ops::McpTool {
  std::string_view operation;
};

const std::vector<Tool>& tools() {
  static const std::vector<Tool> all = [] {
    std::vector<Tool> found;
    for (const ops::Operation* operation : ops::operations()) {
      for (const ops::McpTool& tool : operation->tools) found.push_back({tool, operation->name});
    }
    std::ranges::stable_sort(found, {}, &Tool::position);
    return found;
  }();
  return all;
}

const Tool* tool_named(std::string_view name) {
  const auto tool = std::ranges::find(tools(), name, &Tool::name);
  return tool != tools().end() ? &*tool : nullptr;
}

// An action takes the place of the second word of the operation's name.
const ops::Operation* operation_for(const Tool& tool, std::string_view action) {
  const std::string_view group = tool.operation.substr(0, tool.operation.find(' '));
  const std::string name =
      action.empty() ? std::string(tool.operation) : fmt::format("{} {}", group, action);
  const ops::Operation* operation = ops::operation_named(name);
  if (operation == nullptr || operation->frontends == ops::Frontends::command_line)
    throw Error(ErrorCode::internal, fmt::format("\"{}\" cannot be offered as a tool", name));
  return operation;
}

const Parameter* parameter_of(const ops::Operation& operation, std::string_view name) {
  for (const std::span<const Parameter> group :
       {operation.parameters(), ops::common_parameters()}) {
    if (const auto found = std::ranges::find(group, name, &Parameter::name); found != group.end())
      return &*found;
  }
  return nullptr;
}

bool takes_several(const Parameter& parameter) {
  return parameter.use == Use::repeatable || parameter.use == Use::list;
}

std::string as_property(std::string_view name) {
  std::string property(name);
  std::ranges::replace(property, '-', '_');
  return property;
}

Json schema_of(const Parameter& parameter, const std::vector<std::string>& only_for) {
  const char* type = parameter.type == Type::count ? "integer" : "string";
  Json schema{{"type", parameter.type == Type::flag ? "boolean" : type}};
  if (takes_several(parameter)) schema = {{"type", "array"}, {"items", schema}};
  schema["description"] =
      (only_for.empty() ? "" : join(only_for, ", ") + ": ") + std::string(parameter.help);
  return schema;
}

Json input_schema_of(const Tool& tool) {
  const std::vector<std::string_view> actions = split(tool.actions, ' ');
  Json properties = Json::object();
  Json required = Json::array();
  if (actions.size() > 1) properties["action"] = {{"type", "string"}, {"enum", actions}};
  for (const std::string_view name : split(tool.parameters, ' ')) {
    const Parameter* parameter = nullptr;
    std::vector<std::string> takers;
    for (const std::string_view action : actions) {
      const Parameter* own = parameter_of(*operation_for(tool, action), name);
      if (own != nullptr) takers.emplace_back(action);
      if (parameter == nullptr) parameter = own;
    }
    if (parameter == nullptr)
      throw Error(ErrorCode::internal, fmt::format("{} has no {}", tool.name, name));
    if (takers.size() == actions.size() || takers.size() > max_actions_named) takers.clear();
    properties[as_property(name)] = schema_of(*parameter, takers);
    if (actions.size() == 1 &&
        (parameter->use == Use::required || parameter->use == Use::one_or_more))
      required.push_back(name);
  }
  Json schema{{"type", "object"}, {"properties", properties}};
  if (!required.empty()) schema["required"] = required;
  return schema;
}

void add_value(const Parameter& parameter, json::Value value, ops::RawArguments& arguments) {
  const bool is_flag = value.is_true() || value.is_false();
  if (value.is_object() || value.is_array() || is_flag != (parameter.type == Type::flag) ||
      contains(value.text(), {"\0", 1})) {
    throw Error(ErrorCode::usage, fmt::format("{} takes {}", as_property(parameter.name),
                                              schema_of(parameter, {})["type"].get<std::string>()));
  }
  if (is_flag) {
    if (value.is_true()) arguments.add(parameter, "");
    return;
  }
  if (const std::int64_t whole = value.integer().value_or(0);
      value.number() == static_cast<double>(whole)) {
    arguments.add(parameter, std::to_string(whole));
    return;
  }
  arguments.add(parameter, value.is_text() ? std::string(value.text()) : value.to_json());
}

void add_member(const Tool& tool, const json::Member& member, ToolRequest& request) {
  const std::vector<std::string_view> offered = split(tool.parameters, ' ');
  const auto name = std::ranges::find(offered, as_property(member.name), as_property);
  const Parameter* parameter =
      name != offered.end() ? parameter_of(*request.operation, *name) : nullptr;
  // Some models fill in every property.
  const bool is_blank = !member.value.exists() || member.value.is_false() ||
                        member.value.to_json() == "\"\"" || member.value.to_json() == "[]";
  if (is_blank || member.name == "wait_for_previous" ||
      (member.name == "action" && !tool.actions.empty()))
    return;
  if (parameter == nullptr) {
    throw Error(
        ErrorCode::usage,
        fmt::format("{} takes no \"{}\"", request.operation->name, one_line(member.name, 60)),
        "leave it out");
  }
  if (!member.value.is_array() || !takes_several(*parameter)) {
    add_value(*parameter, member.value, request.arguments);
    return;
  }
  for (const json::Value item : member.value.items())
    add_value(*parameter, item, request.arguments);
}

// Zero asks for everything, so it is lowered too.
void bound(ops::RawArguments& arguments, std::string_view name, std::int64_t most) {
  const std::optional<std::int64_t> asked = parse_integer(arguments.text(name));
  if (asked && (*asked == 0 || *asked > most))
    arguments.add({name, Type::count}, std::to_string(most));
}

}  // namespace

Json tool_definitions() {
  Json definitions = Json::array();
  for (const Tool& tool : tools()) {
    definitions.push_back(
        {{"name", tool.name},
         {"description", tool.description},
         {"inputSchema", input_schema_of(tool)},
         {"annotations",
          {{tool.only_reads ? "readOnlyHint" : "destructiveHint", tool.only_reads},
           {"openWorldHint", false}}}});
  }
  return definitions;
}

bool has_tool(std::string_view name) { return tool_named(name) != nullptr; }

ToolRequest request_for(std::string_view name, json::Value given, ops::RawArguments arguments) {
  const Tool& tool = *tool_named(name);
  if (given.exists() && !given.is_object())
    throw Error(ErrorCode::usage, "the arguments must be an object");
  const std::vector<std::string_view> actions = split(tool.actions, ' ');
  const std::string_view action = !given["action"].text().empty() && !tool.actions.empty()
                                      ? given["action"].text()
                                      : actions.front();
  if (std::ranges::find(actions, action) == actions.end())
    throw Error(ErrorCode::usage, fmt::format("there is no action \"{}\"", one_line(action, 60)),
                fmt::format("the actions are: {}", tool.actions));
  ToolRequest request{
      .tool = &tool, .operation = operation_for(tool, action), .arguments = std::move(arguments)};
  for (const json::Member member : given.members()) add_member(tool, member, request);
  if (!tool.fixed_flag.empty()) request.arguments.add({tool.fixed_flag}, "");
  request.arguments.require_complete(request.operation->parameters());
  if (!request.arguments.has("timeout"))
    request.arguments.add({"timeout", Type::duration}, std::string(usual_timeout));
  bound(request.arguments, "budget", max_budget);
  if (tool.max_limit != 0) bound(request.arguments, "limit", tool.max_limit);
  return request;
}

}  // namespace annals::mcp
