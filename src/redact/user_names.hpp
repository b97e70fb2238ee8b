// Hides users' names wherever they stand: in `ls -l`, a branch, an address, or a sentence.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace annals::redact {

class UserNames {
 public:
  // Names that belong to nobody, such as "root" or "runner", are ignored.
  void add(std::string_view name);
  // Adds the owner of each home folder that the text names, and the people of each commit.
  void learn_from(std::string_view text);

  // Puts "[user]" for each name that stands as a word, in any case, and "[email]" for each address.
  [[nodiscard]] std::string masked(std::string_view original) const;

 private:
  // In lower case. A name may have several words, as "ada.lovelace" has; the longest comes first.
  std::map<std::string, std::set<std::string, std::greater<>>, std::less<>> by_first_word_;
};

}  // namespace annals::redact
