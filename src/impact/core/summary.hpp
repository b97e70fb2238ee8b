// What one file refers to. It depends on nothing but the file's path and content.
#pragma once

#include <tuple>

#include "impact/core/tokens.hpp"

namespace annals::impact {

// Raise it with any change to what a scan finds.
inline constexpr std::uint64_t scanner_version = 3;

enum class Link : std::uint8_t {
  import,  // Python's are dotted, with any leading dots.
  type_import,
  optional,  // An import that need not exist.
  located,   // A module that is looked up, and may be loaded.
  mock,
  jsx,  // With the import source, if a pragma names it.
  glob,
  file,     // Or a folder. From the working folder, or with a slash from the top.
  script,   // Likewise, and run; it must exist.
  url,      // Likewise, but it may only be named.
  tail,     // The end of the path of a file or folder that is read.
  mention,  // The end of a path, or a dotted name, in any text.
  guess,    // A text that may be a module's relative name.
  hint,     // A text that names a folder of documents, or their extension.
  // Warnings, with their reasons.
  hidden_code,
  hidden_file,
};

struct Reference {
  Link link = Link::import;
  std::string text;
  std::int64_t line = 0;

  static auto fields(auto& self) { return std::tie(self.link, self.text, self.line); }
  bool operator==(const Reference&) const = default;
};

using Summary = std::vector<Reference>;

// Empty if no language reads such a file.
[[nodiscard]] Summary scan(std::string_view path, std::string_view content);

// A longer string in the source is not taken for a path or a module's name.
inline constexpr std::size_t max_name_bytes = 200;

// For the scanners, which add references in the order of the text.
class Notes {
 public:
  explicit Notes(std::string_view content) : content_(content) {}
  void add(Link link, std::string text, const char* place);
  void add(Link link, std::string text, const Tokens& tokens, std::size_t at);
  void add_fault_of(const Tokens& tokens);
  // If the text looks like a file's path.
  void add_mention(std::string_view text);
  // If it names a folder of documents, or all files with their extension.
  void add_hints(std::string_view text);
  [[nodiscard]] Summary take() { return std::move(summary_); }

 private:
  std::string_view content_;
  std::size_t counted_ = 0;
  std::int64_t line_ = 1;
  Summary summary_;
};

}  // namespace annals::impact
