// Invented text with the statistics of real work: prose, code, build output and some Chinese.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "harness/random.hpp"

namespace annals::bench {

class Corpus {
 public:
  explicit Corpus(Random& random);

  // Each session has its own favourite names.
  void change_subject();

  // Each is at least `bytes` long.
  [[nodiscard]] std::string prose(std::size_t bytes);
  [[nodiscard]] std::string chinese(std::size_t bytes);
  [[nodiscard]] std::string code(std::size_t bytes);
  [[nodiscard]] std::string build_output(std::size_t bytes);
  [[nodiscard]] std::string command();
  [[nodiscard]] std::string path();

  // The words of a programmer's everyday vocabulary, the most used first.
  [[nodiscard]] static const std::vector<std::string_view>& everyday_terms();

 private:
  [[nodiscard]] std::string_view term();
  [[nodiscard]] std::string new_name();
  [[nodiscard]] std::string new_path();
  [[nodiscard]] std::string from_templates(const std::vector<std::string_view>& lines,
                                           std::size_t bytes);
  void expand(char placeholder, std::string& text);

  Random* random_;
  std::vector<std::string> terms_;  // The everyday ones, then a long tail.
  std::vector<std::string> names_;
  std::vector<std::string> paths_;
};

}  // namespace annals::bench
