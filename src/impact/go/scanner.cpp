// What Go refers to: packages, embedded files, and paths.
#include "base/text.hpp"
#include "impact/core/braced_lexer.hpp"
#include "impact/core/glob.hpp"
#include "impact/go/syntax.hpp"

namespace annals::impact {
namespace {

class GoScanner {
 public:
  GoScanner(std::string_view source, Notes& notes)
      : tokens_(lex_braced(source, {.has_backquotes = true})), notes_(&notes) {}

  void scan() {
    for (std::size_t at = 0; at < tokens_.all.size(); ++at) {
      if (tokens_[at].is("import")) {
        at = read_imports(at);
      } else if (tokens_[at].kind == TokenKind::string) {
        read_text(at);
      } else if (tokens_[at].is("Join") && is_among(tokens_[at - 2].text, {"filepath", "path"})) {
        read_joined_path(at + 1);
      }
    }
    read_embeds();
  }

 private:
  void add(Link link, std::string_view text, std::size_t at) {
    notes_->add(link, std::string(text), tokens_, at);
  }

  // Returns its last token.
  std::size_t read_imports(std::size_t keyword) {
    const bool is_list = tokens_[keyword + 1].is("(");
    const std::size_t last =
        is_list ? tokens_.after(keyword + 1) - 1
                : keyword + (tokens_[keyword + 1].kind == TokenKind::string ? 1 : 2);
    for (std::size_t at = keyword; at <= last; ++at) {
      if (tokens_[at].kind != TokenKind::string) continue;
      add(Link::import, tokens_[at].text, at);
      starts_processes_ = starts_processes_ || tokens_[at].text == "os/exec";
      if (tokens_[at].text == "golang.org/x/tools/go/packages")
        add(Link::hidden_code, "it loads packages", at);
    }
    return last;
  }

  void read_text(std::size_t at) {
    const std::string_view text = tokens_[at].text;
    notes_->add_mention(text);
    if (starts_processes_ && text == "go" &&
        is_among(tokens_[at + 2].text, {"build", "run", "install", "test"})) {
      add(Link::hidden_code, "it starts the go tool", at);
      builds_packages_ = true;
    }
    if (builds_packages_ && !is_relative(text) && contains(text, "/")) add(Link::import, text, at);
    if (!is_relative(text) || text.size() > max_name_bytes) return;
    if (builds_packages_) add(Link::optional, text, at);
    if (is_alnum(text.back()) || text.ends_with('/')) add_path(std::string(text), at);
  }

  // A test runs in its package's folder. Dots alone, as for the top, say too little.
  void add_path(const std::string& path, std::size_t at) {
    if (path.find_first_not_of("./") != std::string::npos)
      add(Link::glob, escaped_for_glob(path), at);
  }

  // As far as its parts are literal.
  void read_joined_path(std::size_t open) {
    std::string path;
    for (const std::size_t item : tokens_.items_in(open)) {
      if (tokens_[item].kind != TokenKind::string) break;
      path.append(tokens_[item].text).append("/");
    }
    if (path.starts_with("../")) add_path(path, open);
  }

  void read_embeds() {
    constexpr std::string_view directive = "//go:embed ";
    const std::string_view source = tokens_.source;
    for (std::size_t at = source.find(directive); at != std::string_view::npos;
         at = source.find(directive, at + 1)) {
      std::string_view rest = source.substr(at + directive.size());
      for (rest = trim(rest.substr(0, rest.find('\n'))); !rest.empty(); rest = trim(rest)) {
        const bool is_quoted = rest.front() == '"' || rest.front() == '`';
        const std::size_t end = std::min(
            is_quoted ? rest.find(rest.front(), 1) : rest.find_first_of(" \t"), rest.size());
        std::string_view pattern = rest.substr(0, end).substr(is_quoted ? 1 : 0);
        if (pattern.starts_with("all:")) pattern.remove_prefix(4);
        notes_->add(Link::glob, std::string(pattern), source.data() + at);
        rest.remove_prefix(std::min(end + 1, rest.size()));
      }
    }
  }

  Tokens tokens_;
  Notes* notes_;
  bool starts_processes_ = false;
  bool builds_packages_ = false;
};

}  // namespace

void scan_go(std::string_view source, Notes& notes) { GoScanner(source, notes).scan(); }

}  // namespace annals::impact
