#include "impact/rust/codebase.hpp"

#include <algorithm>
#include <array>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/rust/rust.hpp"

namespace annals::impact {
namespace {

// A target passes or fails as one.
class Cargo final : public IndivisibleRunner {
 public:
  [[nodiscard]] std::string_view name() const override { return "cargo"; }
  [[nodiscard]] std::vector<Launch> launches(const Batch& batch) const override {
    return around_starts(*batch.suite,
                         {find_program(*batch.tree, batch.suite->folder, name()), "test"}, {});
  }
};

const Runner& cargo() {
  static const Cargo runner;
  return runner;
}

bool has_unit_tests(std::string_view source) {
  return contains(source, "#[test") || contains(source, "::test]") || contains(source, "::test(") ||
         contains(source, "#[rstest") || contains(source, "#[cfg(test)]");
}

bool has_doctests(std::string_view source) {
  return contains(source, "```") || contains(source, "///     ") || contains(source, "//!     ") ||
         contains(source, "doc = include_str!");
}

std::vector<Launch> starts_of(const Crate& crate, const Target& target) {
  constexpr std::array flags{"--lib", "--bin", "--test", "--example", "--bench"};
  const bool is_lib = target.kind == Target::Kind::lib;
  std::vector<Launch> starts;
  if (target.is_tested) starts.push_back({{flags.at(static_cast<std::size_t>(target.kind))}});
  if (target.is_tested && !is_lib) starts.back().words.push_back(target.name);
  if (target.has_doctests) starts.push_back({{"--doc"}});
  std::vector<std::string> features = target.features;
  std::ranges::copy(crate.features_in_workspace, std::back_inserter(features));
  for (Launch& start : starts) {
    if (!features.empty()) start.words.push_back("--features=" + join(features, ","));
  }
  // The project's own command also fails for a dependent with no tests that no longer compiles.
  if (is_lib && crate.has_dependents) starts.push_back({{"--workspace", "--no-run"}});
  return starts;
}

}  // namespace

RustCodebase::RustCodebase(const CodebaseRequest& request)
    : tree_(request.tree),
      folder_(request.folder),
      first_group_(request.first_group),
      crates_(read_crates(*tree_, edit_layout().faults)) {
  Layout& layout = edit_layout();
  for (FileId file = 0; file < tree_->paths().size(); ++file) {
    const std::string& path = tree_->paths()[file];
    if (!rust().is_configuration(path)) continue;
    const std::string_view folder = folder_of(path);
    layout.configuration.push_back(
        {file, std::string(file_name(folder) == ".cargo" ? folder_of(folder) : folder)});
  }
  for (const Crate& crate : crates_) {
    for (const Target& target : crate.targets) {
      targets_.push_back({&crate, &target, modules_of(target)});
      const std::string name = "the target of " + target.root;
      layout.groups.insert(layout.groups.end(), {name, name + ", with its tests"});
      // A crate among fixtures is there to be read, or to fail.
      const bool is_fixture = has_folder(crate.folder + "/", {"fixtures", "testdata"}) &&
                              !is_under(folder_, crate.folder);
      if (!is_fixture) add_tests_of(targets_.size() - 1);
    }
  }
}

std::vector<FileId> RustCodebase::modules_of(const Target& target) const {
  std::vector<FileId> files;
  if (const std::optional<FileId> root = tree_->find(target.root)) files.push_back(*root);
  std::set<FileId> known(files.begin(), files.end());
  for (std::size_t at = 0; at < files.size(); ++at) {
    const std::string& path = tree_->paths()[files[at]];
    Found found;
    for (const Reference& reference : scan(path, tree_->read(files[at]).value_or("")))
      resolve(path, reference, found);
    for (const FileId file : found) {
      if (tree_->paths()[file].ends_with(".rs") && known.insert(file).second) files.push_back(file);
    }
  }
  return files;
}

// A target's tests are the files that hold any, and its root file.
void RustCodebase::add_tests_of(std::size_t place) {
  const auto& [crate, target, files] = targets_[place];
  if (files.empty() || target->kind == Target::Kind::bench ||
      (!target->is_tested && !target->has_doctests))
    return;
  std::vector<FileId> tests;
  for (const FileId file : files) {
    const std::string source = tree_->read(file).value_or("");
    if (has_unit_tests(source) || (target->has_doctests && has_doctests(source)))
      tests.push_back(file);
  }
  const bool is_run =
      !tests.empty() || target->kind == Target::Kind::test || target->kind == Target::Kind::example;
  if (is_run) tests.push_back(files.front());
  sort_unique(tests);
  for (const FileId file : tests) tests_[file].push_back(place);
}

std::optional<Test> RustCodebase::as_test(FileId file, bool /*is_named*/) const {
  const auto found = tests_.find(file);
  if (found == tests_.end()) return std::nullopt;
  const Crate& crate = *targets_[found->second.front()].crate;
  Test test{.file = file,
            .suite = {.runner = &cargo(),
                      .config = joined(crate.folder, "Cargo.toml"),
                      .folder = crate.folder,
                      .starts = {}}};
  for (const std::size_t place : found->second) {
    // A helper that several targets share is run with the first, so that the others stay apart.
    if (!test.loads.empty() && targets_[place].files.front() != file) continue;
    if (targets_[place].crate != &crate) continue;
    std::ranges::move(starts_of(crate, *targets_[place].target),
                      std::back_inserter(test.suite.starts));
    test.loads.push_back(group_of(place) + 1);
  }
  return test;
}

Resolution RustCodebase::resolve(const std::string& from, const Reference& reference,
                                 Found& found) const {
  if (reference.link != Link::optional) return Resolution::found;
  if (const std::optional<FileId> file = tree_->find(joined(folder_of(from), reference.text)))
    found.push_back(*file);
  return Resolution::found;
}

void RustCodebase::add_libraries(const std::vector<std::string>& names,
                                 std::vector<Edge>& edges) const {
  for (std::size_t place = 0; place < targets_.size(); ++place) {
    if (targets_[place].target->kind == Target::Kind::lib &&
        std::ranges::count(names, targets_[place].crate->name) > 0)
      edges.push_back({group_of(place)});
  }
}

std::vector<Edge> RustCodebase::members_of(std::size_t group) const {
  const auto& [crate, target, files] = targets_[group / 2];
  std::vector<Edge> edges;
  if (group % 2 == 0) {
    for (const std::string& path : {target->root, crate->build_script}) {
      if (const std::optional<FileId> file = tree_->find(path)) edges.push_back({*file});
    }
    add_libraries(crate->dependencies, edges);
    add_libraries({crate->name}, edges);
    return edges;
  }
  edges.push_back({group_of(group / 2)});
  add_libraries(crate->dev_dependencies, edges);
  // An integration test may start the package's programs.
  for (std::size_t place = 0; place < targets_.size() && target->kind == Target::Kind::test;
       ++place) {
    if (targets_[place].crate == crate && targets_[place].target->kind == Target::Kind::bin)
      edges.push_back({group_of(place)});
  }
  return edges;
}

Suite RustCodebase::own_command() const {
  const std::string manifest = joined(folder_, "Cargo.toml");
  if (!tree_->find(manifest) || tests_.empty()) return {};
  Launch start{{"--no-fail-fast"}};
  if (contains(tree_->text_of(manifest), "[workspace")) start.words.emplace_back("--workspace");
  return {&cargo(), manifest, folder_, {start}};
}

}  // namespace annals::impact
