#include "impact/core/runner.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

constexpr std::int64_t listing_limit_ms = 5 * minute_ms;
constexpr std::int64_t check_limit_ms = 20'000;

}  // namespace

std::string look_for_program(const Tree& tree, const std::string& folder, std::string_view name,
                             std::initializer_list<std::string_view> local) {
  std::vector<std::string> places;
  for (std::string above = folder.empty() ? tree.top() : tree.top() + "/" + folder; !above.empty();
       above = parent_folder(above)) {
    for (const std::string_view inner : local) {
      // Only Node.js looks for packages above the repository.
      if (is_within(above, tree.top()) || inner.starts_with("node_modules"))
        places.push_back(fmt::format("{}/{}", above, inner));
    }
  }
  for (const std::string_view place : split(tree.environment().get("PATH"), ':'))
    places.emplace_back(place);
  for (std::string& place : places) {
    if (place.starts_with('/') && stamp_of_file(place.append("/").append(name))) return place;
  }
  return {};
}

std::string find_program(const Tree& tree, const std::string& folder, std::string_view name,
                         std::initializer_list<std::string_view> local) {
  std::string path = look_for_program(tree, folder, name, local);
  if (path.empty()) {
    throw Error(ErrorCode::not_found, fmt::format("{} is not installed here", name),
                "install it, or set impact.runner in annals.toml");
  }
  return path;
}

std::vector<Launch> around_starts(const Suite& suite, const std::vector<std::string>& before,
                                  const std::vector<std::string>& after) {
  std::vector<Launch> launches = suite.starts;
  for (Launch& launch : launches) {
    launch.words.insert(launch.words.begin(), before.begin(), before.end());
    launch.words.insert(launch.words.end(), after.begin(), after.end());
  }
  return launches;
}

std::vector<std::string> test_arguments(const Batch& batch) {
  std::vector<std::string> words;
  if (batch.is_whole) return words;
  words.reserve(batch.tests.size());
  for (const std::string& test : batch.tests)
    words.push_back(as_argument(batch.suite->folder, test));
  return words;
}

Environment with_variables(const Environment& environment,
                           const std::vector<std::string>& variables) {
  std::vector<std::string> entries = environment.entries();
  for (const std::string& variable : variables) {
    const std::string name = variable.substr(0, variable.find('=') + 1);
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(name); });
    entries.push_back(variable);
  }
  return Environment(std::move(entries));
}

std::string ask_runner(const Tree& tree, const Suite& suite, const Launch& launch,
                       std::initializer_list<int> good) {
  const Captured run = capture({launch.words, with_variables(tree.environment(), launch.variables),
                                tree.top() + "/" + suite.folder},
                               Stop().within(listing_limit_ms));
  if (std::ranges::count(good, run.status) == 0)
    throw Error(ErrorCode::io, fmt::format("{} could not list its tests (exit status {})",
                                           suite.runner->name(), run.status));
  std::string text;
  std::string_view rest = run.output;
  for (std::size_t at = rest.find(tree.top()); at != std::string_view::npos;
       at = rest.find(tree.top())) {
    text += rest.substr(0, at);
    rest.remove_prefix(at + tree.top().size());
    if (!rest.starts_with('/')) text += '/';
  }
  return text.append(rest);
}

bool check_with(const Tree& tree, std::vector<std::string> words) {
  words.front() = look_for_program(tree, "", words.front());
  if (words.front().empty()) return false;
  // Outside the repository, whose files could steer a version manager.
  const Command command{std::move(words), with_variables(tree.environment(), {"NODE_OPTIONS="}),
                        "/"};
  return capture(command, Stop().within(check_limit_ms)).status == 0;
}

}  // namespace annals::impact
