#include "impact/rust/crates.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "impact/core/value.hpp"

namespace annals::impact {
namespace {

// A workspace may give a package another name for all its members.
using Renames = std::multimap<std::string, std::string>;

void add_dependencies(const Value& table, const Renames& renames, std::vector<std::string>& names) {
  for (const std::string& name : table.keys) {
    names.push_back(table[name]["package"].is_text() ? table[name]["package"].text : name);
    for (auto [entry, end] = renames.equal_range(name); entry != end; ++entry)
      names.push_back(entry->second);
  }
}

void read_dependencies(const Value& manifest, const Renames& renames, Crate& crate) {
  std::vector<Value> tables = manifest["target"].items;
  tables.push_back(manifest);
  for (const Value& table : tables) {
    add_dependencies(table["dependencies"], renames, crate.dependencies);
    add_dependencies(table["build-dependencies"], renames, crate.dependencies);
    add_dependencies(table["dev-dependencies"], renames, crate.dev_dependencies);
  }
}

// Cargo finds NAME.rs and NAME/main.rs in each kind's folder.
void discover_targets(const Tree& tree, Target::Kind kind, const std::string& folder,
                      std::vector<Target>& targets) {
  for (auto [file, end] = tree.range_under(folder); file < end; ++file) {
    const std::string& path = tree.paths()[file];
    const std::vector<std::string_view> names = split(below(folder, path), '/');
    if (tree.is_deleted(file) || !path.ends_with(".rs")) continue;
    if (names.size() == 1)
      targets.push_back({kind, std::string(names[0].substr(0, names[0].size() - 3)), path});
    if (names.size() == 2 && names[1] == "main.rs")
      targets.push_back({kind, std::string(names[0]), path});
  }
}

void read_targets(const Tree& tree, const Value& manifest, Target::Kind kind,
                  const std::string& key, const std::string& folder, Crate& crate) {
  std::vector<Target> usual;
  if (const std::string main = joined(crate.folder, "src/main.rs");
      kind == Target::Kind::bin && tree.find(main))
    usual.push_back({kind, crate.name, main});
  discover_targets(tree, kind, joined(crate.folder, folder), usual);
  for (const Value& entry : manifest[key].as_list()) {
    const auto found = std::ranges::find(usual, entry["name"].text, &Target::name);
    Target target{kind, entry["name"].text, found != usual.end() ? found->root : ""};
    if (entry["path"].is_text()) target.root = joined(crate.folder, entry["path"].text);
    target.is_tested = !entry["test"].is_false();
    target.features = entry["required-features"].texts();
    std::erase_if(usual, [&](const Target& other) {
      return other.name == target.name || other.root == target.root;
    });
    crate.targets.push_back(std::move(target));
  }
  const std::string automatic = "auto" + key + (kind == Target::Kind::bench ? "es" : "s");
  if (!manifest["package"][automatic].is_false())
    std::ranges::move(usual, std::back_inserter(crate.targets));
}

Crate read_crate(const Tree& tree, const std::string& folder, const Value& manifest,
                 const Renames& renames) {
  const Value& build = manifest["package"]["build"];
  Crate crate{folder, manifest["package"]["name"].text,
              joined(folder, build.is_text() ? build.text : "build.rs")};
  const Value& lib = manifest["lib"];
  if (const std::string root =
          joined(folder, lib["path"].is_text() ? lib["path"].text : "src/lib.rs");
      tree.find(root)) {
    const std::vector<std::string> types = lib["crate-type"].texts();
    const bool is_for_rust =
        types.empty() || std::ranges::any_of(types, [](const std::string& type) {
          return is_among(type, {"lib", "rlib", "proc-macro"});
        });
    crate.targets.push_back({.kind = Target::Kind::lib,
                             .name = crate.name,
                             .root = root,
                             .is_tested = !lib["test"].is_false(),
                             .has_doctests = is_for_rust && !lib["doctest"].is_false()});
  }
  read_targets(tree, manifest, Target::Kind::bin, "bin", "src/bin", crate);
  read_targets(tree, manifest, Target::Kind::test, "test", "tests", crate);
  read_targets(tree, manifest, Target::Kind::example, "example", "examples", crate);
  read_targets(tree, manifest, Target::Kind::bench, "bench", "benches", crate);
  read_dependencies(manifest, renames, crate);
  return crate;
}

// Cargo builds a workspace with each feature that any member asks for.
void add_requested_features(const Value& manifest, Crate& crate) {
  for (const Value& table : {manifest["dependencies"], manifest["dev-dependencies"],
                             manifest["workspace"]["dependencies"]}) {
    for (const std::string& name : table.keys) {
      const Value& entry = table[name];
      if ((entry["package"].is_text() ? entry["package"].text : name) != crate.name ||
          !(entry["path"].is_set() || entry["workspace"].is_set()))
        continue;
      crate.has_dependents = true;
      std::ranges::copy(entry["features"].texts(), std::back_inserter(crate.features_in_workspace));
      for (const std::string& feature : manifest["features"]["default"].texts()) {
        if (feature.starts_with(name + "/"))
          crate.features_in_workspace.push_back(feature.substr(name.size() + 1));
      }
    }
  }
}

}  // namespace

std::vector<Crate> read_crates(const Tree& tree, std::vector<Fault>& faults) {
  std::map<std::string, Value> manifests;
  Renames renames;
  for (const FileId file : tree.ending_in("Cargo.toml")) {
    const std::string folder(folder_of(tree.paths()[file]));
    try {
      const Value& manifest = manifests[folder] = read_toml(tree.read(file).value_or(""));
      const Value& shared = manifest["workspace"]["dependencies"];
      for (const std::string& name : shared.keys)
        renames.emplace(name, shared[name]["package"].text);
    } catch (const Error& error) {
      faults.push_back({{tree.paths()[file], 0, error.what()}, folder});
    }
  }
  std::vector<Crate> crates;
  for (const auto& [folder, manifest] : manifests) {
    if (manifest["package"].is_set()) crates.push_back(read_crate(tree, folder, manifest, renames));
  }
  for (Crate& crate : crates) {
    for (const auto& [folder, manifest] : manifests) add_requested_features(manifest, crate);
    sort_unique(crate.features_in_workspace);
  }
  return crates;
}

}  // namespace annals::impact
