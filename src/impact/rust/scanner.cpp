// What Rust refers to: its modules, and the files that it includes or names.
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/braced_lexer.hpp"
#include "impact/rust/codebase.hpp"

namespace annals::impact {
namespace {

class RustScanner {
 public:
  RustScanner(std::string_view path, std::string_view source, Notes& notes)
      : tokens_(lex_braced(source, {.has_hash_quotes = true, .nests_comments = true})),
        stem_(file_name(path).substr(0, file_name(path).size() - 3)),
        notes_(&notes) {}

  void scan() {
    for (std::size_t at = 0; at < tokens_.all.size(); ++at) {
      while (!inline_modules_.empty() && inline_modules_.back().end <= at)
        inline_modules_.pop_back();
      const Token& token = tokens_[at];
      if (token.is("mod")) read_module(at);
      if (token.is("path") && tokens_[at + 1].is("=") &&
          tokens_[at + 2].kind == TokenKind::string && tokens_[at + 2].text.ends_with(".rs"))
        add_module(std::string(tokens_[at + 2].text), at);
      if (token.text.starts_with("include") && tokens_[at + 1].is("!")) read_include(at);
      if (token.kind == TokenKind::string) read_text(at);
    }
  }

 private:
  struct InlineModule {
    std::string folder;
    std::size_t end = 0;
  };

  void add(Link link, std::string text, std::size_t at) {
    notes_->add(link, std::move(text), tokens_, at);
  }

  // The modules of a.rs lie in a/, unless it is a crate's root, which the file does not show.
  void add_module(const std::string& name, std::size_t at) {
    const std::string inner =
        joined(inline_modules_.empty() ? "" : inline_modules_.back().folder, name);
    add(Link::optional, inner, at);
    if (!is_among(stem_, {"mod", "lib", "main"})) add(Link::optional, joined(stem_, inner), at);
  }

  void read_module(std::size_t keyword) {
    const std::size_t name = keyword + (tokens_[keyword + 2].is("#") ? 3 : 1);  // As in r#type.
    const std::string text(tokens_[name].text);
    if (tokens_[name].kind != TokenKind::name) return;
    if (tokens_[name + 1].is(";")) {
      add_module(text + ".rs", keyword);
      add_module(text + "/mod.rs", keyword);
    } else if (tokens_[name + 1].is("{") && inline_modules_.size() < 50) {
      inline_modules_.push_back(
          {joined(inline_modules_.empty() ? "" : inline_modules_.back().folder, text),
           tokens_.after(name + 1)});
    }
  }

  // A path may be built with concat!() from the package's folder.
  void read_include(std::size_t name) {
    const std::size_t last = tokens_.after(name + 2) - 1;
    if (tokens_[name + 3].kind == TokenKind::string && !contains(tokens_[name + 3].text, "$")) {
      add(Link::optional, std::string(tokens_[name + 3].text), name);
      add(Link::file, std::string(tokens_[name + 3].text), name);
      return;
    }
    for (std::size_t at = name; at < last; ++at) {
      if (tokens_[at].kind == TokenKind::string && contains(tokens_[at].text, "/"))
        add(Link::tail, std::string(tokens_[at].text), at);
    }
  }

  // A test runs in its package's folder, and often names a folder of cases there.
  void read_text(std::size_t at) {
    std::string_view text = tokens_[at].text;
    notes_->add_mention(text);
    text = text.substr(0, text.find_first_of("*{"));
    if (text.size() < max_name_bytes && !contains(text, " ") &&
        (starts_with_one_of(
             text, {"tests/", "./tests/", "testdata", "fixtures/", "migrations", "./migrations"}) ||
         (text.starts_with("../") && is_alnum(text.back()))))
      add(Link::file, std::string(text.ends_with(tokens_[at].text) ? text : folder_of(text)), at);
  }

  Tokens tokens_;
  std::string_view stem_;
  Notes* notes_;
  std::vector<InlineModule> inline_modules_;
};

}  // namespace

void scan_rust(std::string_view path, std::string_view source, Notes& notes) {
  RustScanner(path, source, notes).scan();
}

}  // namespace annals::impact
