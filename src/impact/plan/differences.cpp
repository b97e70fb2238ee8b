#include "impact/plan/differences.hpp"

#include <algorithm>

#include "impact/core/file_kinds.hpp"
#include "impact/core/glob.hpp"

namespace annals::impact {
namespace {

std::set<Hash> keys_in(const Outline& outline) {
  std::set<Hash> keys;
  for (const Unit& unit : outline) keys.insert(unit.key);
  return keys;
}

}  // namespace

Differ::Differ(const Record& record, Selector& selector)
    : record_(&record),
      tree_(&selector.project().tree()),
      was_run_(tree_->paths().size()),
      was_read_(tree_->paths().size()) {
  for (const RecordedUnit& unit : record.units) {
    const bool names_file = unit.is_top || unit.use == Use::read;
    if (const std::optional<FileId> file = names_file ? tree_->find(unit.path) : std::nullopt)
      (unit.is_top ? was_run_ : was_read_)[*file] = true;
  }
  std::vector<const ConfigUse*> uses;
  for (const Part& part : selector.project().parts()) {
    for (const ConfigUse& use : part.codebase->layout().configuration) {
      if (!use.is_recorded && selector.is_near(use.scope)) uses.push_back(&use);
    }
  }
  loaded_unseen_ = selector.loaded_by(uses);
}

Difference Differ::as_a_whole(Change change) const {
  const std::string& path = tree_->paths()[change.file];
  // Code may look for a file that is new, or miss one that is gone, in ways that were not seen.
  if (record_->version_of(path) == nullptr || tree_->is_deleted(change.file)) {
    change.is_observed = has_test_name(path) || is_auxiliary(path);
    return {change};
  }
  const bool is_data = !is_source(path) && !is_configuration(path) && !has_test_name(path) &&
                       loaded_unseen_[change.file] == Graph::unreached &&
                       (was_read_[change.file] || is_documentation(path) || is_auxiliary(path));
  const Language* language = language_of_source(path);
  change.is_observed = is_data || (language != nullptr && !language->is_compiled());
  return {change, is_data ? Difference::Kind::as_data : Difference::Kind::as_a_whole};
}

bool Differ::can_go_by_units(FileId file) const {
  const std::string& path = tree_->paths()[file];
  if (record_->version_of(path) == nullptr) return false;
  return is_manifest_or_lockfile(path) ||
         (was_run_[file] && loaded_unseen_[file] == Graph::unreached);
}

std::optional<Outline> Differ::outline_now(FileId file) const {
  const std::optional<std::string> text = can_go_by_units(file) ? tree_->read(file) : std::nullopt;
  return text ? outline(tree_->paths()[file], *text) : std::nullopt;
}

Difference Differ::from_base(const Change& change) const {
  const std::string& path = tree_->paths()[change.file];
  const std::optional<Outline> now = tree_->has_base() ? outline_now(change.file) : std::nullopt;
  const std::optional<std::string> text = now ? tree_->read_at_base(change.file) : std::nullopt;
  const std::optional<Outline> before = text ? outline(path, *text) : std::nullopt;
  if (!now || !before || now->front().key != before->front().key) return as_a_whole(change);
  const Language* language = language_of_source(path);
  const std::optional<bool> parses =
      language != nullptr ? language->parses(*tree_, change.file) : true;
  if (parses == false) return as_a_whole(change);
  Difference difference{.change = change,
                        .kind = Difference::Kind::in_units,
                        .kept = keys_in(*now),
                        .is_unchecked = !parses.has_value()};
  const std::set<Hash> earlier = keys_in(*before);
  std::erase_if(difference.kept, [&](Hash key) { return !earlier.contains(key); });
  return difference;
}

std::vector<Difference> Differ::from_record(const std::vector<Pattern>& ignored) const {
  std::vector<Difference> differences;
  for (FileId file = 0; file < tree_->paths().size(); ++file) {
    const FileVersion* then = record_->version_of(tree_->paths()[file]);
    const bool is_same =
        then == nullptr
            ? tree_->is_deleted(file)
            : !tree_->is_deleted(file) && version_now(*tree_, file, then).content == then->content;
    if (is_same || matches_any(ignored, tree_->paths()[file])) continue;
    const std::optional<Outline> now = outline_now(file);
    if (now && then != nullptr && now->front().key == then->top) {
      differences.push_back({{file}, Difference::Kind::in_units, keys_in(*now)});
    } else {
      differences.push_back(as_a_whole({file}));
    }
  }
  return differences;
}

bool Differ::has_lost_configuration() const {
  return std::ranges::any_of(record_->files, [&](const FileVersion& version) {
    return is_configuration(version.path) && !tree_->find(version.path);
  });
}

}  // namespace annals::impact
