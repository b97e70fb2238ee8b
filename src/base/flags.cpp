#include "base/flags.hpp"

#include <fmt/core.h>
#include <getopt.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace annals {
namespace {

constexpr int plain_word = 1;  // What getopt returns for one.

Error wrong_flag(std::string_view word, const std::vector<Flag>& flags) {
  const std::string_view typed = word.substr(0, word.find('='));
  const std::string_view name = typed.substr(std::min(typed.find_first_not_of('-'), typed.size()));
  std::vector<std::string_view> names;
  for (const Flag& flag : flags) {
    if (typed == "--" + flag.name) {
      return {ErrorCode::usage,
              fmt::format("{} {}", typed, flag.takes_value ? "needs a value" : "takes no value")};
    }
    names.push_back(flag.name);
  }
  const std::string_view meant = name.size() > 1 ? closest(name, names) : "";
  return {ErrorCode::usage, fmt::format("there is no flag {}", typed),
          meant.empty() ? "--help lists the flags; put -- before text that starts with a dash"
                        : fmt::format("did you mean --{}?", meant)};
}

}  // namespace

std::vector<std::string> parse_flags(std::vector<std::string> words, const std::vector<Flag>& flags,
                                     FlagsEnd end,
                                     const std::function<void(std::size_t, std::string)>& take) {
  std::vector<option> options;
  options.reserve(flags.size() + 1);
  for (const Flag& flag : flags) {
    options.push_back(
        {flag.name.c_str(), flag.takes_value ? required_argument : no_argument, nullptr, 0});
  }
  options.push_back({});
  words.emplace(words.begin());  // The program's name.
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  std::vector<std::string> others;
  optind = 0;  // Zero makes getopt start afresh.
  while (true) {
    const auto at = static_cast<std::size_t>(std::max(optind, 1));
    // "+" stops at the first plain word, "-" returns plain words in order, and ":" silences
    // getopt's own messages.
    const int found =
        // NOLINTNEXTLINE(concurrency-mt-unsafe): see the header.
        getopt_long(static_cast<int>(words.size()), pointers.data(),
                    end == FlagsEnd::at_first_word ? "+:hy" : "-:hy", options.data(), nullptr);
    if (found == -1) break;
    if (found == plain_word) {
      others.emplace_back(optarg);
      continue;
    }
    // An abbreviation is refused: a new flag would make it ambiguous, and break its users.
    std::string typed = words[at].substr(0, words[at].find('='));
    if (typed == "-h" || typed == "-y") typed = typed == "-h" ? "--help" : "--yes";
    const auto flag =
        std::ranges::find_if(flags, [&](const Flag& known) { return "--" + known.name == typed; });
    if (found == '?' || found == ':' || flag == flags.end()) throw wrong_flag(words[at], flags);
    take(static_cast<std::size_t>(flag - flags.begin()), flag->takes_value ? optarg : "");
  }
  others.insert(others.end(), words.begin() + optind, words.end());
  return others;
}

}  // namespace annals
