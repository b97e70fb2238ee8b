#include "frontends/http/routes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"

namespace annals::http {
namespace {

const ops::Parameter& parameter_named(const ops::Operation& operation, const std::string& given) {
  std::string name = given;
  std::ranges::replace(name, '_', '-');
  const std::span<const ops::Parameter> known =
      ops::is_common_over_http(name) ? ops::common_parameters() : operation.parameters();
  const auto found = std::ranges::find(known, name, &ops::Parameter::name);
  if (found == known.end())
    throw Error(ErrorCode::usage,
                fmt::format("{} takes no \"{}\"", operation.name, one_line(name, 60)));
  return *found;
}

void add_text(Call& call, const std::string& name, const std::string& text) {
  const ops::Parameter& parameter = parameter_named(*call.operation, name);
  if (contains(text, {"\0", 1})) throw Error(ErrorCode::usage, name + " holds a NUL");
  const bool is_flag = parameter.type == ops::Type::flag;
  if (is_flag && (text == "false" || text == "0")) return;
  if (is_flag && !text.empty() && text != "true" && text != "1")
    throw Error(ErrorCode::usage, name + " takes true or false");
  // A request's choice of project replaces the server's own.
  if (parameter.name == "workspace") call.arguments.remove("all-workspaces");
  if (parameter.name == "all-workspaces") call.arguments.remove("workspace");
  call.arguments.add(parameter, is_flag ? "" : text);
}

void add_json(Call& call, const std::string& name, json::Value value) {
  if (value.is_object()) throw Error(ErrorCode::usage, name + " takes no object");
  for (const json::Value item : value.items()) add_json(call, name, item);
  if (value.exists() && !value.is_array())
    add_text(call, name, value.is_text() ? std::string(value.text()) : value.to_json());
}

}  // namespace

Call call_for(const httplib::Request& request, std::string_view text_of_body,
              ops::RawArguments arguments) {
  std::string name = request.path.substr(std::string_view("/api/").size());
  std::ranges::replace(name, '/', ' ');
  Call call{ops::operation_named(name), std::move(arguments)};
  if (call.operation == nullptr || call.operation->frontends == ops::Frontends::command_line)
    throw Error(ErrorCode::not_found,
                fmt::format("\"{}\" is not offered here", one_line(name, 60)));
  if (call.operation->frontends == ops::Frontends::all_to_write && request.method != "POST")
    throw Error(ErrorCode::usage, name + " changes the board, and takes a POST");
  for (const auto& [key, text] : request.params) {
    if (key != "token") add_text(call, key, text);
  }
  json::Parser parser;
  const json::Value body = parser.parse(text_of_body).root;
  if (!text_of_body.empty() && !body.is_object())
    throw Error(ErrorCode::usage, "the body must be a JSON object");
  for (const auto [key, value] : body.members()) add_json(call, std::string(key), value);
  call.arguments.require_complete(call.operation->parameters());
  return call;
}

int status_for(ErrorCode code) {
  switch (code) {
    case ErrorCode::usage:
    case ErrorCode::bad_input:
    case ErrorCode::ambiguous:
      return 400;
    case ErrorCode::refused:
    case ErrorCode::read_only:
    case ErrorCode::not_lead:
      return 403;
    case ErrorCode::not_found:
      return 404;
    case ErrorCode::busy:
      return 503;
    case ErrorCode::newer_format:
    case ErrorCode::damaged:
    case ErrorCode::io:
    case ErrorCode::internal:
      return 500;
    default:
      return 409;
  }
}

}  // namespace annals::http
