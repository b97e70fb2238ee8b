// Build constraints, as in `//go:build integration && !windows` and `file_linux.go`.
#include <algorithm>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/braced_lexer.hpp"
#include "impact/go/syntax.hpp"

namespace annals::impact {
namespace {

#ifdef __APPLE__
constexpr std::string_view own_system = "darwin";
#else
constexpr std::string_view own_system = "linux";
#endif
#ifdef __aarch64__
constexpr std::string_view own_processor = "arm64";
#else
constexpr std::string_view own_processor = "amd64";
#endif

bool names_other_platform(std::string_view word) {
  return word != own_system && word != own_processor &&
         is_among(word,
                  {"aix",     "android", "darwin",  "dragonfly", "freebsd", "illumos", "ios",
                   "js",      "linux",   "netbsd",  "openbsd",   "plan9",   "solaris", "wasip1",
                   "windows", "386",     "amd64",   "arm",       "arm64",   "loong64", "mips",
                   "mips64",  "ppc64",   "ppc64le", "riscv64",   "s390x",   "wasm"});
}

class Constraint {
 public:
  Constraint(std::string_view line, const std::vector<std::string>& tags)
      : tokens_(lex_braced(line, {})), tags_(&tags) {}

  bool any_of(int depth = 0) {
    bool holds = all_of(depth);
    while (tokens_[at_].is("|")) {
      at_ += 2;  // "||" is two tokens, as is "&&".
      holds = all_of(depth) || holds;
    }
    return holds;
  }

 private:
  bool all_of(int depth) {
    bool holds = term(depth);
    while (tokens_[at_].is("&")) {
      at_ += 2;
      holds = term(depth) && holds;
    }
    return holds;
  }

  bool term(int depth) {
    const Token& token = tokens_[at_++];
    if (depth > 100) return true;
    if (token.is("!")) return !term(depth + 1);
    if (token.is("(")) {
      const bool holds = any_of(depth + 1);
      ++at_;
      return holds;
    }
    while (tokens_[at_].is(".")) at_ += 2;  // Any version holds, such as go1.21.
    return is_among(token.text, {own_system, own_processor, "unix", "cgo", "gc", "go1"}) ||
           std::ranges::count(*tags_, token.text) > 0;
  }

  Tokens tokens_;
  const std::vector<std::string>* tags_;
  std::size_t at_ = 0;
};

}  // namespace

bool is_built_here(std::string_view path, std::string_view source,
                   const std::vector<std::string>& tags) {
  std::string_view stem = file_name(path);
  stem.remove_suffix(std::string_view(stem.ends_with("_test.go") ? "_test.go" : ".go").size());
  const std::vector<std::string_view> parts = split(stem, '_');
  if (parts.size() > 1 && names_other_platform(parts.back())) return false;
  if (parts.size() > 2 && parts.back() == own_processor &&
      names_other_platform(parts[parts.size() - 2]))
    return false;
  constexpr std::string_view directive = "//go:build ";
  const std::size_t at = source.starts_with("package ")
                             ? std::string_view::npos
                             : source.substr(0, source.find("\npackage ")).find(directive);
  if (at == std::string_view::npos) return true;
  const std::string_view line = source.substr(at + directive.size());
  return Constraint(line.substr(0, line.find('\n')), tags).any_of();
}

}  // namespace annals::impact
