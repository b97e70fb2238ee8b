// DeepSeek Harness's list of patches, in YAML. Ours is one item, between two comments.
#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "hosts/dsh/host.hpp"
#include "hosts/settings/settings.hpp"

namespace annals::hosts::dsh {
namespace {

constexpr std::string_view first_mark = "# Added by annals setup";
constexpr std::string_view last_mark = "# End of annals setup";

struct ListShape {
  std::optional<std::size_t> empty_line;  // Where it is written as [].
  std::size_t indent = 0;
};

ListShape require_list(const std::string& path, const std::string& text) {
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  const std::unique_ptr<yaml_parser_t, decltype(&yaml_parser_delete)> parser_owner(
      &parser, yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()),
                               text.size());
  yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
  ListShape shape;
  for (bool is_first = true;; is_first = false) {
    yaml_document_t document;
    if (yaml_parser_load(&parser, &document) == 0)
      throw unusable(path,
                     fmt::format("line {}: {}", parser.problem_mark.line + 1, parser.problem));
    const std::unique_ptr<yaml_document_t, decltype(&yaml_document_delete)> owner(
        &document, yaml_document_delete);
    const yaml_node_t* root = yaml_document_get_root_node(&document);
    if (root == nullptr) return shape;
    if (!is_first || root->type != YAML_SEQUENCE_NODE)
      throw unusable(path, "it is not one YAML list");
    if (root->data.sequence.items.start == root->data.sequence.items.top) {
      shape.empty_line = root->start_mark.line;
    } else if (root->data.sequence.style == YAML_FLOW_SEQUENCE_STYLE) {
      throw unusable(path, "its list must be written with dashes, not in brackets");
    } else {
      shape.indent = root->start_mark.column;
    }
  }
}

std::string patch_for(const McpServer& server, const std::string& hooks_file) {
  const Json mcp{{"serverName", "annals"},
                 {"transport", "stdio"},
                 {"command", server.program},
                 {"args", server.arguments},
                 {"env", server.variables}};
  return fmt::format(R"({}
- insert:
    - id: annals-hooks
      name: '@deepseek-ai/dsh-hooks-claude-code'
      config: {}
    - id: annals-mcp
      name: '@deepseek-ai/dsh-mcp-client'
      config: {}
{}
)",
                     first_mark, Json{{"configPath", hooks_file}}.dump(), mcp.dump(), last_mark);
}

SettingsEdit edit_dsh_patch(const std::string& path, const McpServer& server,
                            const std::string& hooks_file, const SetupRequest& request) {
  SettingsEdit edit = begin_edit(path);
  const std::string before = edit.before.value_or("");
  std::string text(without_bom(before));
  const ListShape shape = require_list(path, text);
  const std::string plain = patch_for(server, hooks_file);
  std::string patch;
  for (const std::string_view line : split(trim(plain), '\n'))
    patch += fmt::format("{}{}\n", std::string(shape.indent, ' '), line);
  if (request.removes ? !contains(text, first_mark)
                      : contains(text, patch) || contains(text, with_line_ends_of(text, patch)))
    return edit;

  const std::vector<std::string_view> lines = split(text, '\n');
  const auto first = std::ranges::find(lines, first_mark, trim);
  const auto last = std::ranges::find(first, lines.end(), last_mark, trim);
  if (last != lines.end()) {
    cut_lines(text, static_cast<std::size_t>(first - lines.begin()),
              static_cast<std::size_t>(last - lines.begin()) + 1);
  } else if (contains(text, "annals-hooks")) {
    throw unusable(path, "the comments around Annals' own item are gone; take that item out");
  }
  if (shape.empty_line) {
    const std::string_view line = split(text, '\n').at(*shape.empty_line);
    const std::size_t open = text.find('[', static_cast<std::size_t>(line.data() - text.data()));
    text.erase(open, text.find(']', open) + 1 - open);
  }
  if (!request.removes) append_block(text, patch);
  std::ignore = require_list(path, text);
  describe_lines(edit, without_bom(before), text);

  const SettingsEdit backup = begin_edit(backup_path(path));
  const std::string old(without_bom(backup.before.value_or("")));
  std::string old_items = old;
  if (const std::size_t brackets = old.rfind("[]"); brackets != std::string::npos)
    old_items.erase(brackets, 2);
  if (request.removes && backup.before &&
      (trim(old) == trim(text) || trim(old_items) == trim(text))) {
    edit.after = backup.before;
  } else if (text.empty() && !std::filesystem::is_symlink(path)) {
    edit.after.reset();
  } else {
    edit.after = bom_of(before) + text;
  }
  return edit;
}

void plan_settings(Planner& planner) {
  planner.plan_hooks();
  planner.add(edit_dsh_patch(planner.folder + "/cordis.patch.yml", planner.server,
                             planner.hooks_file(), planner.request));
}

}  // namespace

constinit const Settings settings{
    .program = "dsh", .variable = "DSH_HOME", .under_home = ".dsh", .plan = plan_settings};

}  // namespace annals::hosts::dsh
