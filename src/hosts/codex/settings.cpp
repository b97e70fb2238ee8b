// Codex's config.toml. It is edited as text, which keeps comments, and parsed again as a check.
#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "hosts/codex/host.hpp"
#include "hosts/codex/server_table.hpp"
#include "hosts/settings/settings.hpp"
#include "hosts/settings/toml_file.hpp"

namespace annals::hosts::codex {
namespace {

constexpr std::string_view sandbox_table = "sandbox_workspace_write";
constexpr std::string_view roots_path = "sandbox_workspace_write.writable_roots";

class CodexConfig {
 public:
  explicit CodexConfig(const std::string& path)
      : edit_(begin_edit(path)),
        text_(edit_.before.value_or("")),
        table_(parse_toml_settings(text_, path)) {}

  void remove_server() {
    while (const toml::table* server = table_.at_path("mcp_servers.annals").as_table()) {
      // Codex adds tables below it, for the tools that were approved.
      const toml::table* last = server;
      for (bool goes_down = true; goes_down;) {
        const auto inner =
            std::find_if(  // NOLINT(modernize-use-ranges): a TOML table is no std range.
                last->begin(), last->end(), [](const auto& entry) {
                  return entry.second.is_table() && !entry.second.as_table()->is_inline();
                });
        goes_down = inner != last->end();
        if (goes_down) last = inner->second.as_table();
      }
      change([&] { cut_toml_table(text_, *last); });
    }
  }

  void set_server(const McpServer& server) {
    std::string block = fmt::format("[mcp_servers.annals]\ncommand = {}\nargs = {}\n",
                                    Json(server.program).dump(), Json(server.arguments).dump());
    std::vector<std::string> variables;
    for (const auto& variable : server.variables.items())
      variables.push_back(variable.key() + " = " + variable.value().dump());
    if (!variables.empty()) block += fmt::format("env = {{ {} }}\n", join(variables, ", "));
    const toml::table wanted = toml::parse(block);
    const auto holds = [&](const char* path) {
      return std::as_const(table_).at_path(path) == wanted.at_path(path);
    };
    if (holds("mcp_servers.annals.command") && holds("mcp_servers.annals.args")) return;
    if (!has_server()) {
      change([&] { append_block(text_, block); });
      return;
    }
    // What the user has added to the entry stays.
    set_value("command", Json(server.program).dump());
    set_value("args", Json(server.arguments).dump());
  }

  [[nodiscard]] bool has_server() const { return table_.at_path("mcp_servers.annals").is_table(); }

  // Empty for the usual one.
  [[nodiscard]] std::string registered_store() const {
    return table_.at_path("mcp_servers.annals.args[2]").value_or(std::string());
  }

  [[nodiscard]] const toml::node* root_for(const std::string& store) const {
    const toml::array* roots = table_.at_path(roots_path).as_array();
    for (std::size_t at = 0; roots != nullptr && at < roots->size(); ++at) {
      if ((*roots)[at].value_or(std::string()) == store) return roots->get(at);
    }
    return nullptr;
  }

  void add_root(const std::string& store) {
    if (root_for(store) != nullptr) return;
    const std::string line = fmt::format("writable_roots = [{}]\n", Json(store).dump());
    change([&] {
      if (const toml::array* roots = table_.at_path(roots_path).as_array()) {
        text_.insert(offset_of(text_, roots->source().begin) + 1,
                     Json(store).dump() + (roots->empty() ? "" : ", "));
      } else if (const toml::table* sandbox = table_[sandbox_table].as_table()) {
        const std::size_t end = std::min(
            text_.find_first_of("\r\n", offset_of(text_, sandbox->source().begin)), text_.size());
        text_.insert(end, with_line_ends_of(text_, "\n" + std::string(trim(line))));
      } else {
        append_block(text_, fmt::format("[{}]\n{}", sandbox_table, line));
      }
    });
    if (root_for(store) == nullptr) throw odd_form();
  }

  void remove_root(const std::string& store) {
    const toml::node* root = root_for(store);
    if (root == nullptr) return;
    const toml::table& sandbox = *table_[sandbox_table].as_table();
    const toml::array& roots = *table_.at_path(roots_path).as_array();
    if (roots.size() == 1 && !sandbox.is_inline()) {
      const toml::source_region lines =
          sandbox.size() == 1 ? toml::source_region{sandbox.source().begin, roots.source().end}
                              : roots.source();
      change([&] { cut_lines(text_, lines.begin.line - 1, lines.end.line); });
      return;
    }
    const std::size_t begin = offset_of(text_, root->source().begin);
    std::size_t end = offset_of(text_, root->source().end);
    if (text_[end] == ',') end = text_.find_first_not_of(' ', end + 1);
    change([&] { text_.erase(begin, end - begin); });
  }

  SettingsEdit finish() {
    if (edit_.changes.empty()) return edit_;
    if (without_our_parts(table_) != without_our_parts(toml::parse(edit_.before.value_or(""))))
      throw odd_form();
    finish_toml_edit(edit_, text_);
    return edit_;
  }

 private:
  [[nodiscard]] Error odd_form() const {
    return unusable(
        edit_.path,
        "mcp_servers and sandbox_workspace_write must be written as tables with [headings]");
  }

  static toml::table without_our_parts(toml::table table) {
    for (const auto& [name, key] :
         {std::pair<std::string_view, std::string_view>("mcp_servers", "annals"),
          {sandbox_table, "writable_roots"}}) {
      toml::table* part = table[name].as_table();
      if (part == nullptr) continue;
      part->erase(key);
      if (part->empty()) table.erase(name);
    }
    return table;
  }

  void set_value(const std::string& key, const std::string& value) {
    const toml::node* old = table_.at_path("mcp_servers.annals." + key).node();
    const std::size_t heading =
        offset_of(text_, table_.at_path("mcp_servers.annals").node()->source().begin);
    const std::size_t begin = old != nullptr
                                  ? offset_of(text_, old->source().begin)
                                  : std::min(text_.find_first_of("\r\n", heading), text_.size());
    const std::size_t length = old != nullptr ? offset_of(text_, old->source().end) - begin : 0;
    change([&] {
      text_.replace(
          begin, length,
          old != nullptr ? value : with_line_ends_of(text_, fmt::format("\n{} = {}", key, value)));
    });
  }

  void change(const std::function<void()>& edit_text) {
    const std::string before = text_;
    edit_text();
    try {
      table_ = toml::parse(text_);
    } catch (const toml::parse_error&) {
      throw odd_form();
    }
    describe_lines(edit_, before, text_);
  }

  SettingsEdit edit_;
  std::string text_;
  toml::table table_;
};

SettingsEdit edit_codex_config(const std::string& path, const McpServer& server,
                               const SetupRequest& request, bool& is_store_writable) {
  CodexConfig config(path);
  if (request.removes) {
    if (config.has_server())
      config.remove_root(config.registered_store().empty() ? request.store
                                                           : config.registered_store());
    config.remove_server();
  } else {
    config.set_server(server);
    if (request.opens_sandbox) config.add_root(request.store);
  }
  is_store_writable = config.root_for(request.store) != nullptr;
  return config.finish();
}

void plan_settings(Planner& planner) {
  planner.plan_hooks();
  if (!planner.request.removes)
    planner.plan.notes.emplace_back(
        "Codex skips new or changed hooks until you trust them: start it, and type /hooks.");
  bool is_store_writable = false;
  planner.add(edit_codex_config(planner.folder + "/config.toml", planner.server, planner.request,
                                is_store_writable));
  planner.plan.could_open_sandbox = !is_store_writable;
}

}  // namespace

SettingsEdit edit_server_table(const std::string& path, const McpServer& server, bool removes) {
  CodexConfig config(path);
  if (removes) {
    config.remove_server();
  } else {
    config.set_server(server);
  }
  return config.finish();
}

constinit const Settings settings{.program = "codex",
                                  .variable = "CODEX_HOME",
                                  .under_home = ".codex",
                                  .reads_skills = true,
                                  .plan = plan_settings};

}  // namespace annals::hosts::codex
