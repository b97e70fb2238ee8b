// What Python refers to.
#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "impact/core/paths.hpp"
#include "impact/python/syntax.hpp"

namespace annals::impact {
namespace {

bool is_dotted_name(std::string_view text) {
  return text.size() < max_name_bytes && contains(text, ".") && is_alpha(text.front()) &&
         std::ranges::all_of(
             text, [](char c) { return is_alnum(c) || c == '_' || c == '.' || c == ':'; });
}

class PythonScanner {
 public:
  PythonScanner(std::string_view source, Notes& notes)
      : tokens_(lex_python(source)), notes_(&notes) {}

  void scan() {
    find_constants();
    for (std::size_t at = 0; at < tokens_.all.size(); ++at) {
      const Token& token = tokens_[at];
      if (token.kind == TokenKind::string) read_text(at);
      if (token.kind == TokenKind::template_start) notes_->add_hints(token.text);
      if (token.kind != TokenKind::name) continue;
      if (token.is("from") || token.is("import")) {
        at = read_import(at);
      } else if (token.is("pytest_plugins") && starts_statement(at)) {
        read_plugins(at);
      } else if (tokens_[at + 1].is("(") && !tokens_[at - 1].is("def")) {
        read_call(at);
      }
    }
    notes_->add_fault_of(tokens_);
  }

 private:
  void add(Link link, std::string text, std::size_t at) {
    notes_->add(link, std::move(text), tokens_, at);
  }

  [[nodiscard]] bool ends_statement(std::size_t at) const {
    return tokens_[at].kind == TokenKind::line_end || tokens_[at].kind == TokenKind::end;
  }
  [[nodiscard]] bool starts_statement(std::size_t at) const {
    return ends_statement(at - 1) || tokens_[at - 1].is(":");
  }

  // By custom, a name in capitals is bound only by assignment.
  void find_constants() {
    for (std::size_t at = 0; at < tokens_.all.size(); ++at) {
      if (tokens_[at].kind != TokenKind::name || !tokens_[at + 1].is("=") ||
          !starts_statement(at) || std::ranges::any_of(tokens_[at].text, is_lower))
        continue;
      const auto [entry, is_first] = constants_.try_emplace(tokens_[at].text, at + 2);
      if (!is_first) entry->second = 0;
    }
  }

  void read_text(std::size_t at) {
    const std::string_view text = tokens_[at].text;
    if (contains(text, ">>> ")) scan_doctests(text, *notes_);
    if (is_dotted_name(text)) {
      add(Link::mention, std::string(text.substr(0, text.find(':'))), at);
    } else {
      notes_->add_mention(text);
    }
  }

  std::string take_module(std::size_t& at) const {
    std::string name;
    for (;
         tokens_[at].is(".") || (tokens_[at].kind == TokenKind::name && !tokens_[at].is("import") &&
                                 (name.empty() || name.ends_with('.')));
         ++at)
      name += tokens_[at].text;
    return name;
  }

  // Returns its last token.
  std::size_t read_import(std::size_t keyword) {
    std::size_t at = keyword + 1;
    std::string package;
    if (tokens_[keyword].is("from")) {
      package = take_module(at);
      if (!tokens_[at++].is("import")) return keyword;
      add(Link::import, package, keyword);
      if (tokens_[at].is("(")) ++at;
    }
    const std::string prefix = package + (package.empty() || package.ends_with('.') ? "" : ".");
    if (tokens_[at].is("*")) add(Link::optional, prefix + "*", keyword);
    for (; tokens_[at].kind == TokenKind::name; ++at) {
      const std::string name = take_module(at);
      add(package.empty() ? Link::import : Link::optional, prefix + name, keyword);
      if (tokens_[at].is("as")) at += 2;
      if (is_among(package.empty() ? name : package, {"subprocess", "pexpect", "sh", "runpy"}))
        add(Link::hidden_file, "it starts processes", keyword);
      if (!tokens_[at].is(",")) break;
    }
    return at - 1;
  }

  void read_plugins(std::size_t name) {
    for (std::size_t at = name + 1; !ends_statement(at); ++at) {
      if (tokens_[at].kind == TokenKind::string)
        add(Link::import, std::string(tokens_[at].text), at);
      if (tokens_[at].is("for") || tokens_[at].kind == TokenKind::template_start ||
          (tokens_[at].kind == TokenKind::name &&
           !is_among(tokens_[at].text, {"list", "tuple", "str"}))) {
        add(Link::hidden_code, "it names its plugins by computation", name);
        return;
      }
    }
  }

  void read_dynamic_import(std::size_t name) {
    const Token& first = tokens_[name + 2];
    const bool is_alone = tokens_[name + 3].is(")") || tokens_[name + 3].is(",");
    const bool is_from_here =
        tokens_[name + 4].is("__package__") || tokens_[name + 6].is("__package__");
    if (first.kind == TokenKind::string && is_alone &&
        (!first.text.starts_with('.') || is_from_here)) {
      add(Link::import, std::string(first.text), name);
    } else {
      add(Link::hidden_code, "it imports a computed name", name);
    }
  }

  // The last text in an expression that builds a path from texts and the file's own place.
  // Empty if it may do anything else.
  [[nodiscard]] std::string_view end_of_path(std::size_t begin, std::size_t end,
                                             int depth = 0) const {
    std::string_view last = ".";
    for (std::size_t at = begin; at < std::min(end, begin + 100) && !ends_statement(at); ++at) {
      const Token& token = tokens_[at];
      const auto constant = constants_.find(token.text);
      if (token.kind == TokenKind::string) {
        last = token.text;
      } else if (token.is("parent") || token.is("parents") || token.is("__file__")) {
        last = ".";
      } else if (token.kind == TokenKind::name && constant != constants_.end() &&
                 constant->second != 0 && depth < 3) {
        last = end_of_path(constant->second, SIZE_MAX, depth + 1);
      } else if (token.kind != TokenKind::number &&
                 !is_among(token.text, {"(",       ")",        "[",        "]",         ".",
                                        ",",       "/",        "os",       "path",      "join",
                                        "dirname", "abspath",  "realpath", "pathlib",   "Path",
                                        "resolve", "absolute", "joinpath", "with_name", "str"})) {
        return {};
      }
      if (last.empty() || at + 1 == begin + 100) return {};
    }
    return last;
  }

  [[nodiscard]] std::size_t start_of_receiver(std::size_t dot) const {
    std::size_t at = dot - 1;
    for (int left = 50; left > 0; --left) {
      if (tokens_[at].is(")") || tokens_[at].is("]")) {
        at = tokens_[at].partner;
        if (tokens_[at - 1].kind == TokenKind::name &&
            !is_among(tokens_[at - 1].text, {"return", "with", "in", "assert", "if", "not", "and",
                                             "or", "else", "yield"}))
          --at;
      }
      if (!tokens_[at - 1].is(".")) break;
      at -= 2;
    }
    return at;
  }

  void read_path(std::size_t name, std::size_t begin, std::size_t end) {
    const std::string_view tail = end_of_path(begin, end);
    if (tail.empty() || tail.ends_with('.') || contains(tail, "*")) {
      add(Link::hidden_file, "it reads a computed path", name);
    } else {
      add(Link::tail, std::string(tail), name);
    }
  }

  // Not for a mode that only writes.
  void read_open(std::size_t name, bool is_of_receiver) {
    const std::vector<std::size_t> arguments = tokens_.items_in(name + 1);
    const std::size_t mode = is_of_receiver ? 0 : 1;
    const std::size_t given = arguments.size() > mode
                                  ? arguments[mode] + (tokens_[arguments[mode]].is("mode") ? 2 : 0)
                                  : SIZE_MAX;
    if (tokens_[given].kind == TokenKind::string &&
        is_among(tokens_[given].text, {"w", "wb", "wt", "a", "ab", "x", "xb"}))
      return;
    // A path's open() takes a mode. An HTTP client's takes an address.
    const bool takes_other = is_of_receiver && tokens_[name].is("open") && !arguments.empty() &&
                             tokens_[given].kind == TokenKind::string &&
                             tokens_[given].text.starts_with('/');
    if (takes_other) return;
    if (is_of_receiver) {
      read_path(name, start_of_receiver(name - 1), name - 1);
    } else if (!arguments.empty()) {
      read_path(name, arguments[0],
                arguments.size() > 1 ? arguments[1] - 1 : tokens_[name + 1].partner);
    }
  }

  void read_call(std::size_t at) {
    const std::string_view name = tokens_[at].text;
    const bool is_method = tokens_[at - 1].is(".");
    const std::string_view receiver = is_method ? tokens_[at - 2].text : "";
    const bool is_of_module =
        !is_method || is_among(receiver, {"os", "io", "glob", "codecs", "gzip", "bz2", "lzma",
                                          "tarfile", "zipfile", "shutil", "Image"});
    if (is_among(name, {"import_module", "__import__", "importorskip"})) {
      read_dynamic_import(at);
    } else if ((!is_method && (name == "eval" || name == "exec")) ||
               is_among(name, {"spec_from_file_location", "SourceFileLoader", "iter_modules",
                               "walk_packages", "entry_points"})) {
      add(Link::hidden_code, "it calls " + std::string(name), at);
    } else if ((receiver == "os" && (is_among(name, {"system", "popen"}) ||
                                     name.starts_with("exec") || name.starts_with("spawn"))) ||
               name.starts_with("create_subprocess")) {
      add(Link::hidden_file, "it starts a process", at);
    } else if (is_among(name, {"open", "glob"}) ||
               (is_of_module && is_among(name, {"listdir", "scandir", "iglob", "copytree",
                                                "copyfile", "ZipFile"})) ||
               (receiver == "os" && name == "walk")) {
      read_open(at, !is_of_module);
    } else if (is_method && is_among(name, {"read_text", "read_bytes", "iterdir", "rglob"})) {
      read_open(at, true);
    } else if (is_among(name, {"read_csv", "read_json", "read_parquet", "read_excel", "loadtxt"})) {
      read_open(at, false);
    }
  }

  Tokens tokens_;
  Notes* notes_;
  std::map<std::string_view, std::size_t> constants_;  // Where each one's value starts; else zero.
};

}  // namespace

void scan_python(std::string_view source, Notes& notes) { PythonScanner(source, notes).scan(); }

void scan_doctests(std::string_view text, Notes& notes) {
  std::string code;
  for (const std::string_view line : split(text, '\n')) {
    if (starts_with_one_of(trim(line), {">>> ", "... "}))
      code.append(trim(trim(line).substr(4))).append("\n");
  }
  // An example may hold examples, as a text.
  std::erase(code, '>');
  Notes inner(code);
  scan_python(code, inner);
  for (Reference& reference : inner.take()) {
    if (reference.link == Link::import || reference.link == Link::optional)
      notes.add(Link::type_import, std::move(reference.text), std::to_address(text.begin()));
  }
}

}  // namespace annals::impact
