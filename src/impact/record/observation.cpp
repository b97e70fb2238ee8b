#include "impact/record/observation.hpp"

#include <filesystem>

#include "base/json.hpp"
#include "base/os/files.hpp"
#include "impact/core/language.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

constexpr std::int64_t max_observation_bytes = std::int64_t{1} << 30;

std::optional<std::string> path_in_tree(const Tree& tree, json::Value absolute) {
  const std::string_view path = absolute.text();
  if (!is_within(path, tree.top())) return std::nullopt;
  std::string inner = joined("", path.substr(tree.top().size()));
  if (is_installed(inner) || inner.starts_with("..")) return std::nullopt;
  return inner;
}

std::vector<std::string> paths_in_tree(const Tree& tree, json::Value list) {
  std::vector<std::string> paths;
  for (const json::Value item : list.items()) {
    if (std::optional<std::string> path = path_in_tree(tree, item))
      paths.push_back(std::move(*path));
  }
  return paths;
}

std::vector<std::size_t> numbers_in(json::Value list) {
  std::vector<std::size_t> numbers;
  for (const json::Value item : list.items())
    numbers.push_back(static_cast<std::size_t>(item.integer().value_or(0)));
  return numbers;
}

Observation read_observation(const Tree& tree, json::Value entry) {
  Observation seen{.test = path_in_tree(tree, entry["test"]).value_or(""),
                   .module = path_in_tree(tree, entry["module"]).value_or(""),
                   .has_failed = entry["failed"].is_true(),
                   .is_complete = entry["complete"].is_true(),
                   .imports_unseen = entry["imports_unseen"].is_true(),
                   .may_run_builds = entry["may_run_builds"].is_true(),
                   .read = paths_in_tree(tree, entry["read"]),
                   .listed = paths_in_tree(tree, entry["listed"])};
  for (const json::Value file : entry["code"].items()) {
    std::optional<std::string> path = path_in_tree(tree, file["path"]);
    if (!path) continue;
    CodeSeen& code = seen.code.emplace_back(std::move(*path));
    if (file["lines"].is_array()) code.lines = numbers_in(file["lines"]);
    for (const json::Value range : file["skipped"].items()) {
      if (const std::vector<std::size_t> ends = numbers_in(range); ends.size() == 2)
        code.skipped.emplace_back(ends[0], ends[1]);
    }
  }
  if (entry["packages"].is_array()) {
    std::vector<std::string>& names = seen.packages.emplace();
    for (const json::Value name : entry["packages"].items()) names.emplace_back(name.text());
  }
  return seen;
}

}  // namespace

Observatory::Observatory(const Tree& tree, bool records)
    : tree_(&tree),
      folder_(std::filesystem::temp_directory_path() / ("annals-run-" + random_hex(8))),
      records_(records) {
  make_private_folder(folder_);
  make_private_folder(folder_ + "/reports");
  for (const EmbeddedFile& file : observer_files())
    File::open_to_write(folder_ + "/" + std::string(file.path)).write(file.content);
}

Observatory::~Observatory() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Observatory::fresh_scratch() const {
  const std::string scratch = folder_ + "/scratch";
  remove_tree(scratch);
  make_private_folder(scratch);
  return scratch;
}

Environment Observatory::observed(const Environment& environment) const {
  std::vector<std::string> variables{"ANNALS_REPORTS=" + folder_ + "/reports",
                                     "ANNALS_RECORDS=" + (records_ ? tree_->top() : "")};
  for (const Language* language : languages())
    std::ranges::copy(language->observer_variables(environment, folder_),
                      std::back_inserter(variables));
  return with_variables(environment, variables);
}

std::vector<Observation> Observatory::collect() const {
  std::vector<std::string> reports;
  list_folder(folder_ + "/reports", [&](const FolderEntry& entry) {
    if (entry.name.ends_with(".json"))
      reports.push_back(folder_ + "/reports/" + std::string(entry.name));
  });
  std::vector<Observation> observations;
  json::Parser parser;
  for (const std::string& report : reports) {
    for (const json::Value entry :
         parser.parse(read_file(report, max_observation_bytes)).root.items())
      observations.push_back(read_observation(*tree_, entry));
    remove_tree(report);
  }
  return observations;
}

}  // namespace annals::impact
