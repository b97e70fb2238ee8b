// What JavaScript and TypeScript refer to.
#include <algorithm>

#include "base/text.hpp"
#include "impact/core/glob.hpp"
#include "impact/core/paths.hpp"
#include "impact/javascript/evaluator.hpp"
#include "impact/javascript/syntax.hpp"

namespace annals::impact {
namespace {

bool reads_files(std::string_view name) {
  if (name.ends_with("Sync")) name.remove_suffix(4);
  return is_among(name, {"readFile", "createReadStream", "readdir", "opendir", "open", "exists",
                         "access", "stat", "lstat", "readJson", "readJSON", "pathExists",
                         "copyFile", "cp", "copy", "glob", "globby", "fg", "readTextFile"});
}

bool starts_process(std::string_view name) {
  if (name.ends_with("Sync")) name.remove_suffix(4);
  return is_among(name,
                  {"exec", "execFile", "spawn", "fork", "execa", "execaNode", "execaCommand"});
}

class ScriptScanner {
 public:
  ScriptScanner(std::string_view path, std::string_view source, bool allows_jsx, Notes& notes)
      : tokens_(lex_script(source, allows_jsx)), values_(tokens_, path), notes_(&notes) {}

  void scan() {
    for (std::size_t at = 0; at < tokens_.all.size(); ++at) {
      if (tokens_[at].kind == TokenKind::name) read_name(at);
      if (tokens_[at].kind == TokenKind::string && at != specifier_) read_text(at);
      if (tokens_[at].kind == TokenKind::template_start) notes_->add_hints(tokens_[at].text);
    }
    for (std::size_t at = 0; (uses_files_ || uses_processes_) && at < tokens_.all.size(); ++at) {
      if (tokens_[at].kind == TokenKind::name) read_access(at);
    }
    if (tokens_.has_jsx)
      notes_->add(Link::jsx, pragma("@jsxImportSource"), std::to_address(tokens_.source.begin()));
    if (const std::string environment = pragma("@jest-environment "); is_relative(environment))
      notes_->add(Link::optional, environment, std::to_address(tokens_.source.begin()));
    notes_->add_fault_of(tokens_);
  }

 private:
  void add(Link link, std::string text, std::size_t at) {
    notes_->add(link, std::move(text), tokens_, at);
  }

  // Any function may be a loader that takes a module's name.
  void read_text(std::size_t at) {
    const std::string_view text = tokens_[at].text;
    notes_->add_mention(text);
    if (is_relative(text) && is_alnum(text.back()) && text.size() < max_name_bytes &&
        !contains(text, " "))
      add(Link::guess, std::string(text), at);
  }

  // These load a module afresh, often with some of its imports replaced.
  [[nodiscard]] bool is_test_loader(std::size_t at) const {
    const std::string_view name = tokens_[at + (tokens_[at].is("require") ? 2 : 0)].text;
    return name.size() >= 4 && (starts_with_one_of(name, {"proxyquire", "rewire", "esmock"}) ||
                                is_among(name, {"importFresh", "import-fresh", "requireUncached",
                                                "mockRequire", "mockImport", "reRequire", "jiti"}));
  }

  // Also as in proxyquire.noCallThru().load("./a") and require("proxyquire")("./a").
  void read_test_loader(std::size_t at) {
    std::size_t open = at + 1;
    if (tokens_[at].is("require") && tokens_[at + 3].is(")")) open = at + 4;
    while (tokens_[open].is(".") || (tokens_[open].is("(") && tokens_[open + 1].is(")"))) open += 2;
    if (tokens_[open].is("(") && tokens_[open + 1].kind == TokenKind::string &&
        is_relative(tokens_[open + 1].text))
      add(Link::optional, decoded(tokens_[open + 1].text), at);
  }

  [[nodiscard]] std::string pragma(std::string_view name) const {
    const std::size_t at = tokens_.source.find(name);
    const std::string_view rest =
        at == std::string_view::npos ? "" : trim(tokens_.source.substr(at + name.size()));
    return std::string(rest.substr(0, rest.find_first_of(" \t\r\n*")));
  }

  // The `a` of `a.name`; "?" if the receiver is no plain name, and empty if there is none.
  [[nodiscard]] std::string_view receiver_of(std::size_t at) const {
    if (!tokens_[at - 1].is(".")) return {};
    return tokens_[at - 2].kind == TokenKind::name ? tokens_[at - 2].text : "?";
  }

  // The call's opening parenthesis, past any type arguments.
  // Zero if the name is not called, as in the definition of a method.
  [[nodiscard]] std::size_t call_after(std::size_t at) const {
    std::size_t open = at + 1;
    for (int angles = 0; open < at + 40 && (angles > 0 || tokens_[open].is("<"));
         open = tokens_.after(open))
      angles += static_cast<int>(tokens_[open].is("<")) - static_cast<int>(tokens_[open].is(">"));
    if (!tokens_[open].is("(") || tokens_[at - 1].is("function")) return 0;
    const std::size_t next = tokens_.after(open);
    const bool has_body = tokens_[next].is("{") && tokens_[open + 1].kind != TokenKind::string &&
                          receiver_of(at).empty();
    const bool has_typed_parameter =
        tokens_[open + 2].is(":") || (tokens_[open + 2].is("?") && tokens_[open + 3].is(":"));
    return has_body || has_typed_parameter ? 0 : open;
  }

  void add_specifier(Link link, std::size_t at) {
    std::string specifier = decoded(tokens_[at].text);
    std::string_view package = specifier;
    if (package.starts_with("node:")) package.remove_prefix(5);
    const bool is_loaded = link != Link::type_import;
    uses_files_ = uses_files_ ||
                  (is_loaded && is_among(package, {"fs", "fs/promises", "fs-extra", "graceful-fs",
                                                   "glob", "fast-glob", "globby", "tinyglobby"}));
    uses_processes_ = uses_processes_ ||
                      (is_loaded && is_among(package, {"child_process", "cross-spawn", "execa"}));
    uses_loader_ = uses_loader_ || package == "module";
    if (is_loaded && is_among(package, {"tinyexec", "shelljs", "zx", "nano-spawn"}))
      add(Link::hidden_file, "it starts processes", at);
    specifier_ = at;
    add(link, std::move(specifier), at);
  }

  // Of `import` or `export`, up to its specifier.
  void read_declaration(std::size_t keyword) {
    const bool is_import = tokens_[keyword].is("import");
    const Token& second = tokens_[keyword + 2];
    const bool is_type = tokens_[keyword + 1].is("type") && !second.is(",") && !second.is("=") &&
                         (!second.is("from") || tokens_[keyword + 3].kind != TokenKind::string);
    const Token& first = tokens_[keyword + (is_type ? 2 : 1)];
    if (!is_import && !first.is("{") && !first.is("*")) return;
    for (std::size_t at = keyword + 1; at < tokens_.all.size(); at = tokens_.after(at)) {
      const Token& token = tokens_[at];
      if (token.kind == TokenKind::string && (at == keyword + 1 || tokens_[at - 1].is("from"))) {
        add_specifier(is_type ? Link::type_import : Link::import, at);
        return;
      }
      if (token.is("=") && is_type) type_require_ = at + 1;
      const bool ends_list = tokens_[at - 1].is("}") && !token.is("from");
      const bool is_clause = token.kind == TokenKind::name || token.is("{") || token.is("*") ||
                             token.is(",") || tokens_[at - 1].is("as");
      if (!is_clause || ends_list || token.is("import") || token.is("export")) return;
    }
  }

  // A relative one stands for every file that it could name.
  bool read_template(std::size_t start) {
    if (!is_relative(tokens_[start].text)) return false;
    std::string glob = escaped_for_glob(decoded(tokens_[start].text)) + "**";
    std::string_view end = tokens_[tokens_[start].partner].text;
    end = end.substr(0, end.find('?'));
    if (is_script(end)) end.remove_suffix(extension_of(end).size());
    if (!contains(end, "/")) glob += escaped_for_glob(end);
    add(Link::glob, glob + "{,.*,/**}", start);
    return true;
  }

  void read_load(Link link, std::size_t name) {
    const std::size_t open = call_after(name);
    const std::size_t first = open + 1;
    if (open == 0 || tokens_[first].is(")") ||
        (link == Link::mock && tokens_[first].is("import") &&
         tokens_[first + 2].kind != TokenKind::string))
      return;
    if (link == Link::mock && tokens_[first].is("import")) {
      add_specifier(link, first + 2);
      return;
    }
    const Token& next = tokens_[tokens_.after(first)];
    const bool is_alone = next.is(")") || next.is(",") || next.is("as");
    if (is_alone && tokens_[first].kind == TokenKind::string) {
      add_specifier(link, first);
    } else if (!is_alone || tokens_[first].kind != TokenKind::template_start ||
               !read_template(first)) {
      add(Link::hidden_code, "it imports a computed name", name);
    }
  }

  void read_globs(std::size_t name) {
    const std::size_t open = call_after(name);
    if (open == 0) return;
    for (const Value& glob : values_.at(open + 1).as_list()) {
      if (glob.text.starts_with('!')) continue;
      if (!is_relative(glob.text) && !glob.text.starts_with('/') && !glob.text.starts_with("**")) {
        add(Link::hidden_file, "it imports by a pattern that cannot be followed", name);
      } else {
        add(Link::glob, glob.text + (tokens_[name].is("context") ? "/**" : ""), name);
      }
    }
  }

  void read_path(Link link, std::size_t name) {
    const std::size_t open = call_after(name);
    if (open == 0) return;
    const Value path = values_.at(tokens_[name].is("URL") ? name - 1 : open + 1);
    if (path.is_text() && !contains(path.text, "*")) {
      add(link, path.text, name);
    } else if (!tokens_[name].is("URL") || tokens_[open + 1].kind != TokenKind::template_start ||
               !read_template(open + 1)) {
      add(Link::hidden_file, "it reads a computed path", name);
    }
  }

  void read_member(std::size_t at) {
    const Token& receiver = tokens_[at - 2];
    const Token& name = tokens_[at];
    if (receiver.is("vi") || receiver.is("jest")) {
      if (is_among(name.text, {"mock", "doMock", "unstable_mockModule", "requireMock", "importMock",
                               "createMockFromModule"}))
        read_load(Link::mock, at);
      if (name.is("requireActual") || name.is("importActual")) read_load(Link::import, at);
    } else if (receiver.is("require") || (receiver.is("meta") && tokens_[at - 4].is("import"))) {
      if (name.is("resolve")) read_load(Link::located, at);
      if (name.is("context") || name.text.starts_with("glob")) read_globs(at);
    } else if (receiver.is("module") && name.is("require")) {
      read_load(Link::import, at);
    } else if (name.is("toMatchFileSnapshot") || (receiver.is("Bun") && name.is("file")) ||
               (receiver.is("Deno") && reads_files(name.text))) {
      read_path(Link::file, at);
    }
  }

  void read_require(std::size_t at) {
    read_load(at == type_require_ ? Link::type_import : Link::import, at);
    const Token& before = tokens_[at - 1];
    const Token& next = tokens_[at + 1];
    const bool is_passed_on = (before.is("=") && !tokens_[at - 2].is("=") &&
                               (next.is(";") || next.kind == TokenKind::name)) ||
                              (before.is("(") && next.is(")") && tokens_[at - 3].is("."));
    if (is_passed_on) add(Link::hidden_code, "it passes require on", at);
  }

  void read_name(std::size_t at) {
    const Token& name = tokens_[at];
    if (uses_loader_ && (name.is("register") || name.is("registerHooks")) && call_after(at) != 0)
      add(Link::hidden_code, "it registers a module loader", at);
    if (is_test_loader(at)) read_test_loader(at);
    if (name.is("createRequire") && call_after(at) != 0) read_loader(at);
    if (tokens_[at - 1].is(".")) {
      read_member(at);
    } else if (name.is("import") && tokens_[at + 1].is("(")) {
      read_load(tokens_[at - 1].is("typeof") ? Link::type_import : Link::import, at);
    } else if (name.is("import") || name.is("export")) {
      read_declaration(at);
    } else if (name.is("require") || name.is(loader_)) {
      read_require(at);
    } else if (name.is("eval") && call_after(at) != 0) {
      add(Link::hidden_code, "it calls eval", at);
    } else if (name.is("URL") && tokens_[at - 1].is("new") && tokens_[at + 1].is("(")) {
      const std::vector<std::size_t> arguments = tokens_.items_in(at + 1);
      if (arguments.size() == 2 && tokens_[arguments[1]].is("import")) read_path(Link::url, at);
    } else if (name.is("Worker") && tokens_[at - 1].is("new")) {
      read_path(Link::file, at);
    }
  }

  // The function that it makes may have any name.
  void read_loader(std::size_t at) {
    const std::size_t start = receiver_of(at).empty() ? at : at - 2;
    const std::size_t end = tokens_.after(at + 1);
    if (tokens_[end].is("(")) {
      read_load(Link::import, end - 1);
    } else if (tokens_[start - 1].is("=") && !tokens_[end].is(".")) {
      loader_ = tokens_[start - 2].text;
    } else {
      add(Link::hidden_code, "it passes require on", at);
    }
  }

  // Only Node.js on a file that is named can be followed.
  void read_process(std::size_t name, std::size_t open) {
    std::vector<std::string> words;
    const std::vector<std::size_t> arguments = tokens_.items_in(open);
    bool is_known = !arguments.empty();
    for (std::size_t at = 0; at < std::min<std::size_t>(arguments.size(), 2); ++at) {
      for (const Value& part : values_.at(arguments[at]).as_list()) {
        is_known = is_known && (part.is_text() || (at > 0 && part.is_object()));
        for (const std::string_view word : split(part.text, ' ')) words.emplace_back(word);
      }
    }
    if (!is_known || words.empty() || !(words.front() == "node" || tokens_[name].is("fork")) ||
        std::ranges::none_of(words, is_script) ||
        std::ranges::any_of(words, [](const std::string& word) {
          return word.find_first_of("&|;*$") != std::string::npos || word == "-e";
        })) {
      add(Link::hidden_file, "it starts a process", name);
      return;
    }
    for (const std::string& word : words) {
      if (!word.empty() && word != "node")
        add(is_script(word) ? Link::script : Link::file, word, name);
    }
  }

  void read_access(std::size_t at) {
    const std::string_view name = tokens_[at].text;
    const std::string_view receiver = receiver_of(at);
    const bool is_process = uses_processes_ && starts_process(name);
    if (!is_process && !(uses_files_ && reads_files(name))) return;
    // Other objects have methods of these short names too.
    const bool is_distinct = std::ranges::any_of(name, is_upper) || name == "readdir";
    if (!is_distinct && !receiver.empty() && !contains(to_lower(receiver), "fs") &&
        !contains(to_lower(receiver), "child") &&
        !is_among(receiver, {"promises", "cp", "proc", "?"}))
      return;
    if (const std::size_t open = call_after(at); open != 0) {
      if (!is_process) read_path(Link::file, at);
      if (is_process && (receiver != "?" || tokens_[at - 2].is(")"))) read_process(at, open);
      return;
    }
    const Token& next = tokens_[at + 1];
    const bool is_listed =
        (tokens_[at - 1].is("{") || tokens_[at - 1].is(",")) && (next.is(",") || next.is("}"));
    const bool is_renamed =
        next.is("as") ||
        (is_distinct && next.is(":") && !tokens_[at + 2].is("vi") && !tokens_[at + 2].is("jest"));
    const bool is_passed_on = (is_distinct || is_process || !receiver.empty()) && !is_listed &&
                              (next.is(")") || next.is(";") || next.is(","));
    if (is_renamed || is_passed_on || (next.is(".") && tokens_[at + 2].is("sync")))
      add(Link::hidden_file, "it passes " + std::string(name) + " on", at);
  }

  Tokens tokens_;
  Evaluator values_;
  Notes* notes_;
  std::size_t specifier_ = SIZE_MAX;  // The latest.
  std::size_t type_require_ = SIZE_MAX;
  std::string_view loader_;
  bool uses_files_ = false;
  bool uses_processes_ = false;
  bool uses_loader_ = false;
};

}  // namespace

void scan_script(std::string_view path, std::string_view source, bool allows_jsx, Notes& notes) {
  ScriptScanner(path, source, allows_jsx, notes).scan();
}

}  // namespace annals::impact
