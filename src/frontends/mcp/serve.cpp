#include "frontends/mcp/serve.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <mutex>

#include "base/text.hpp"
#include "frontends/mcp/call.hpp"
#include "frontends/mcp/call_queue.hpp"
#include "setup/setup.hpp"

namespace annals::mcp {
namespace {

constexpr auto handshake_versions =
    std::to_array<std::string_view>({"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"});
constexpr std::string_view stateless_version = "2026-07-28";
constexpr std::string_view version_key = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view capabilities_key = "io.modelcontextprotocol/clientCapabilities";
constexpr std::size_t max_message_bytes = std::size_t{8} << 20;
constexpr std::int64_t definitions_life_ms = hour_ms;
constexpr const char* instructions =
    "Annals holds this project's history of coding agents, and its task board. Hints name shell "
    "commands: `annals task claim 3 --take-over` is the tool task with action claim, id 3 and "
    "take_over.";

enum class RpcCode : std::int16_t {
  bad_json = -32700,
  bad_request = -32600,
  no_method = -32601,
  bad_parameters = -32602,
  bad_version = -32022
};

Json failure(RpcCode code, const std::string& message) {
  return {{"error", {{"code", static_cast<int>(code)}, {"message", message}}}};
}

Json server_info() { return {{"name", "annals"}, {"version", ANNALS_VERSION}}; }

Json capabilities() { return {{"tools", Json::object()}}; }

Json supported_versions() {
  Json versions = handshake_versions;
  versions.insert(versions.begin(), stateless_version);
  return versions;
}

Json success(Json result, bool is_stateless) {
  if (is_stateless)
    result.update({{"resultType", "complete"},
                   {"_meta", {{"io.modelcontextprotocol/serverInfo", server_info()}}}});
  return {{"result", std::move(result)}};
}

Json cacheable(Json result) {
  result.update({{"ttlMs", definitions_life_ms}, {"cacheScope", "public"}});
  return result;
}

// `id` is JSON.
std::string message_of(const std::string& id, const Json& outcome) {
  return R"({"jsonrpc":"2.0","id":)" + id + "," + ops::serialise(outcome).substr(1);
}

void send_line(std::string line) {
  line += '\n';
  // One call of stdio is not interleaved with another thread's.
  std::fwrite(line.data(), 1, line.size(), stdout);
  std::fflush(stdout);
}

void send(const std::string& id, const Json& outcome) { send_line(message_of(id, outcome)); }

using Send = std::function<void(const std::string& id, const Json& outcome)>;

// The answers to a batch go out together, when the last call lets go of this.
class BatchAnswers {
 public:
  BatchAnswers() = default;
  BatchAnswers(const BatchAnswers&) = delete;
  BatchAnswers& operator=(const BatchAnswers&) = delete;
  ~BatchAnswers() {
    if (!answers_.empty()) send_line("[" + join(answers_, ",") + "]");
  }

  void add(const std::string& id, const Json& outcome) {
    const std::scoped_lock lock(mutex_);
    answers_.push_back(message_of(id, outcome));
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> answers_;
};

// Of a longer line, one byte more than the limit is kept.
bool read_message(std::string& line) {
  line.clear();
  int byte = std::getchar();
  for (; byte != EOF && byte != '\n'; byte = std::getchar()) {
    if (line.size() <= max_message_bytes) line += static_cast<char>(byte);
  }
  return byte != EOF || !line.empty();
}

class Session {
 public:
  Session(const ops::RawArguments& arguments, const ops::Client& program)
      : arguments_(&arguments),
        program_(&program),
        gives_way_(setup::is_redundant_plugin(program.environment)) {}

  void end_input() { roots_.close(); }

  void take(std::string_view line) {
    const json::Value message =
        line.size() <= max_message_bytes ? parser_.parse(without_bom(line)).root : json::Value();
    if (!message.exists()) {
      send("null",
           failure(RpcCode::bad_json, "a message must be one line of JSON, of at most 8 MiB"));
      return;
    }
    if (!takes_batches_ || !message.first_item().exists()) {
      take_message(message, send);
      return;
    }
    const auto answers = std::make_shared<BatchAnswers>();
    for (const json::Value one : message.items()) {
      take_message(one, [answers](const std::string& id, const Json& outcome) {
        answers->add(id, outcome);
      });
    }
  }

 private:
  void take_message(json::Value message, const Send& reply) {
    const bool has_id = message["id"].is_text() || message["id"].number();
    const std::string id = has_id ? message["id"].to_json() : "null";
    const std::string_view method = message["method"].text();
    if (method.empty() && message["result"].or_else(message["error"]).exists()) {
      roots_.take_response(message);
      return;
    }
    if (method.empty() || message["jsonrpc"].text() != "2.0" ||
        (!has_id && message["id"].exists())) {
      reply(id, failure(RpcCode::bad_request,
                        "a request must be one JSON-RPC 2.0 object with a method"));
    } else if (has_id) {
      if (const Json outcome = answer(id, method, message["params"], reply); !outcome.is_null())
        reply(id, outcome);
    } else if (method == "notifications/cancelled") {
      calls_.cancel(message["params"]["requestId"].to_json());
    } else if (method == "notifications/initialized" ||
               method == "notifications/roots/list_changed") {
      roots_.ask_again();
    }
  }

  // Null if the answer comes later.
  Json answer(const std::string& id, std::string_view method, json::Value parameters,
              const Send& reply) {
    if (method == "initialize") return initialize(parameters);
    const json::Value version = parameters["_meta"][version_key];
    const bool is_old =
        std::ranges::find(handshake_versions, version.text()) != handshake_versions.end();
    const bool is_stateless = (version.exists() && !is_old) || method == "server/discover";
    if (method == "ping" && !is_stateless) return success(Json::object(), false);
    if (method != "server/discover" && method != "tools/list" && method != "tools/call")
      return failure(RpcCode::no_method, "there is no method " + one_line(method, 100));
    if (version.is_text() && !is_old && version.text() != stateless_version) {
      Json refusal = failure(RpcCode::bad_version, "this protocol version is not supported");
      refusal["error"]["data"] = {{"supported", supported_versions()},
                                  {"requested", one_line(version.text(), 100)}};
      return refusal;
    }
    if ((is_stateless || !has_shaken_hands_) &&
        !(version.is_text() && parameters["_meta"][capabilities_key].is_object()))
      return failure(
          RpcCode::bad_parameters,
          "send initialize first, or the protocol version and the client's capabilities in _meta");

    if (method == "server/discover")
      return success(cacheable({{"supportedVersions", supported_versions()},
                                {"capabilities", capabilities()},
                                {"instructions", gives_way_ ? "" : instructions}}),
                     true);
    if (method == "tools/call") return start_call(id, parameters, is_stateless, reply);
    const Json list{{"tools", gives_way_ ? Json::array() : tool_definitions()}};
    return success(is_stateless ? cacheable(list) : list, is_stateless);
  }

  Json initialize(json::Value parameters) {
    const std::string_view asked = parameters["protocolVersion"].text();
    if (parameters["capabilities"]["roots"].is_object()) roots_.enable();
    has_shaken_hands_ = true;
    takes_batches_ = asked == "2025-03-26";  // No other revision has them.
    const bool is_known = std::ranges::find(handshake_versions, asked) != handshake_versions.end();
    return success({{"protocolVersion", is_known ? asked : handshake_versions.front()},
                    {"capabilities", capabilities()},
                    {"serverInfo", server_info()},
                    {"instructions", gives_way_ ? "" : instructions}},
                   false);
  }

  Json start_call(const std::string& id, json::Value parameters, bool is_stateless,
                  const Send& reply) {
    if (!has_tool(parameters["name"].text()))
      return failure(RpcCode::bad_parameters,
                     "there is no tool " + one_line(parameters["name"].text(), 100));
    calls_.add(id, [this, id, is_stateless, reply, text = parameters.to_json()](const Stop& stop) {
      json::Parser parser;
      const json::Value call = parser.parse(text).root;
      const RootsSource roots = [&] { return roots_.current(stop); };
      const Json outcome =
          is_stateless ? stateless_call(call, stop)
                       : success(call_tool(call, *arguments_, *program_, roots, stop), false);
      if (!stop.requested()) reply(id, outcome);
      // An import that an earlier call left running may have ended.
      waitpid(-1, nullptr, WNOHANG);
    });
    return nullptr;
  }

  // Here a server cannot ask by itself. It answers that it needs the roots, and the client repeats
  // the call with them. A call that lacks them was refused before it did anything.
  [[nodiscard]] Json stateless_call(json::Value call, const Stop& stop) const {
    const json::Value given = call["inputResponses"]["roots"];
    bool needs_roots = false;
    const RootsSource roots = [&] {
      needs_roots = !given.exists() && call["_meta"][capabilities_key]["roots"].is_object();
      return folders_in(given);
    };
    const Json result = call_tool(call, *arguments_, *program_, roots, stop);
    if (!needs_roots) return success(result, true);
    Json question = success({{"inputRequests", {{"roots", {{"method", "roots/list"}}}}}}, true);
    question["result"]["resultType"] = "input_required";
    return question;
  }

  const ops::RawArguments* arguments_;
  const ops::Client* program_;
  bool gives_way_;  // To the server that `setup` registered.
  json::Parser parser_;
  bool has_shaken_hands_ = false;
  bool takes_batches_ = false;
  Roots roots_{[](const std::string& id) { send(id, {{"method", "roots/list"}}); }};
  CallQueue calls_;  // Last, so that its calls end before what they use.
};

}  // namespace

int serve(const ops::RawArguments& arguments, const ops::Client& program) {
  std::signal(SIGPIPE, SIG_IGN);
  Session session(arguments, program);
  for (std::string line; read_message(line);) {
    if (!trim(line).empty()) session.take(line);
  }
  session.end_input();
  return 0;
}

}  // namespace annals::mcp
