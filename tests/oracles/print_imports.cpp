// For each path on the input, prints a line of what the scanner says that the file imports.
#include <iostream>

#include "base/os/files.hpp"
#include "impact/core/summary.hpp"

int main() try {
  using annals::impact::Link;
  for (std::string path; std::getline(std::cin, path); std::cout << '\n') {
    for (const auto& [link, text, line] :
         annals::impact::scan(path, annals::read_file(path, INT32_MAX))) {
      if (link <= Link::optional)
        std::cout << (link == Link::type_import ? "type " : "") << text << '\t';
      if (link == Link::hidden_file && text == "it does not lex")
        std::cout << "fault at line " << line << '\t';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
