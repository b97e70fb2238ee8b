#include "impact/javascript/javascript.hpp"

#include <fmt/core.h>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/javascript/codebase.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {
namespace {

// Without what describes the package to people, or steers a linter.
std::optional<Outline> outline_package(std::string_view content) {
  const Value manifest = read_json(content);
  if (!manifest.is_object()) return std::nullopt;
  Hash key = 1;
  for (const std::string& name : manifest.keys) {
    if (!is_among(name, {"version", "devDependencies", "description", "keywords", "author",
                         "contributors", "maintainers", "funding", "homepage", "bugs", "repository",
                         "license", "eslintConfig", "prettier", "lint-staged", "simple-git-hooks",
                         "commitlint", "stylelint", "xo"}))
      key = manifest[name].hash(hash_text(name, key));
  }
  // A record may show that a test loads none of these.
  Outline outline = single_unit(key);
  outline.push_back({"[version]", manifest["version"].hash(key)});
  const Value& tools = manifest["devDependencies"];
  outline.push_back({"[devDependencies]", tools.hash(key + 1)});
  for (const std::string& name : tools.keys)
    outline.push_back({name, tools[name].hash(hash_text(name, key))});
  return outline;
}

class JavaScript final : public Language {
 public:
  [[nodiscard]] bool is_source(std::string_view path) const override {
    return is_script(path) || is_component(path);
  }
  [[nodiscard]] bool is_scanned(std::string_view path) const override {
    return is_script(path) || is_imported_format(path);
  }
  [[nodiscard]] bool has_test_name(std::string_view path) const override {
    return is_named_as_script_test(path);
  }
  [[nodiscard]] bool is_manifest(std::string_view path) const override {
    return file_name(path) == "package.json";
  }
  [[nodiscard]] bool is_configuration(std::string_view path) const override {
    return config_kind_of(path) != ConfigKind::none;
  }
  [[nodiscard]] bool is_compiled() const override { return false; }
  [[nodiscard]] bool names_runner(const std::vector<std::string>& words) const override {
    return runner_in(words) != nullptr;
  }

  void scan(std::string_view path, std::string_view content, Notes& notes) const override {
    if (is_script(path)) {
      scan_script(path, content, !path.ends_with("ts"), notes);
    } else {
      scan_imported_format(path, content, notes);
    }
  }

  [[nodiscard]] std::unique_ptr<Codebase> open(const CodebaseRequest& request) const override {
    return std::make_unique<ScriptCodebase>(request);
  }

  [[nodiscard]] std::optional<Outline> outline(std::string_view path,
                                               std::string_view content) const override {
    if (is_manifest(path)) return outline_package(content);
    return is_script(path) ? outline_script(content, !path.ends_with("ts")) : std::nullopt;
  }

  // Node.js cannot judge what is meant for a compiler.
  [[nodiscard]] std::optional<bool> parses(const Tree& tree, FileId file) const override {
    const std::string& path = tree.paths()[file];
    if (!path.ends_with("js")) return std::nullopt;
    if (check_with(tree, {"node", "--check", tree.top() + "/" + path})) return true;
    const std::string text = tree.read(file).value_or("");
    const bool may_be_compiled = lex_script(text, true).has_jsx || contains(text, "@flow");
    return may_be_compiled ? std::nullopt : std::optional(false);
  }

  [[nodiscard]] std::vector<std::string> observer_variables(
      const Environment& environment, const std::string& folder) const override {
    return {fmt::format("NODE_OPTIONS=--require \"{}/node.cjs\" {}", folder,
                        environment.get("NODE_OPTIONS"))};
  }
};

}  // namespace

const Language& javascript() {
  static const JavaScript language;
  return language;
}

}  // namespace annals::impact
