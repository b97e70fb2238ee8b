#include "impact/record/recorder.hpp"

#include <algorithm>

#include "impact/core/language.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

// The innermost unit that has a part of the line. It is the last of them.
std::size_t unit_on_line(const Outline& outline, std::size_t line_begin, std::size_t line_end) {
  auto unit = std::prev(std::ranges::upper_bound(outline, line_end, {}, &Unit::begin));
  while (unit != outline.begin() && unit->end <= line_begin) --unit;
  return static_cast<std::size_t>(unit - outline.begin());
}

bool was_skipped(const Unit& unit, const CodeSeen& code) {
  return std::ranges::any_of(code.skipped, [&](const auto& range) {
    return range.first <= unit.begin && unit.end <= range.second;
  });
}

}  // namespace

Recorder::Recorder(const Tree& tree, const Record* earlier)
    : tree_(&tree), earlier_(earlier), record_{.files = versions_now(tree, earlier)} {
  for (const FileVersion& version : record_.files) {
    const std::optional<FileId> file = tree.find(version.path);
    if (file && version.top != 0 && !is_source(version.path)) manifests_.push_back(*file);
  }
}

const Recorder::Source& Recorder::source_of(FileId file) {
  const auto [entry, is_new] = sources_.try_emplace(file);
  Source& source = entry->second;
  if (!is_new) return source;
  const std::string& path = tree_->paths()[file];
  const std::string text = tree_->read(file).value_or("");
  const FileVersion* noted = record_.version_of(path);
  source.is_as_noted = noted != nullptr && noted->content == hash_text(text);
  source.outline = outline(path, text).value_or(Outline());
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1))
    source.line_ends.push_back(at);
  source.line_ends.push_back(text.size());
  return source;
}

std::uint32_t Recorder::place_of(RecordedUnit unit) {
  const auto [entry, is_new] = places_.try_emplace(
      {unit.key, unit.use, unit.path}, static_cast<std::uint32_t>(record_.units.size()));
  if (is_new) record_.units.push_back(std::move(unit));
  return entry->second;
}

void Recorder::add_read(const std::string& path, Draft& draft) {
  std::vector<FileId> files;
  if (const std::optional<FileId> file = tree_->find(path)) files.push_back(*file);
  // A folder that is read is copied whole.
  if (!path.empty()) tree_->add_under(path, files);
  for (const FileId file : files) {
    if (const FileVersion* version = record_.version_of(tree_->paths()[file]))
      draft.units.insert(
          place_of({.path = version->path, .key = version->content, .use = Use::read}));
  }
}

void Recorder::add_code(FileId file, const CodeSeen& code, Draft& draft) {
  const Source& source = source_of(file);
  draft.is_complete = draft.is_complete && source.is_as_noted;
  if (source.outline.empty() || !is_source(code.path)) {
    add_read(code.path, draft);
    return;
  }
  const auto add_unit = [&](std::size_t place) {
    const Unit& unit = source.outline[place];
    draft.units.insert(place_of({.path = code.path,
                                 .name = unit.name,
                                 .key = unit.key,
                                 .use = Use::ran,
                                 .is_top = place == 0}));
  };
  add_unit(0);
  for (const std::size_t line : code.lines.value_or(std::vector<std::size_t>())) {
    const std::size_t index = std::clamp<std::size_t>(line, 1, source.line_ends.size()) - 1;
    add_unit(unit_on_line(source.outline, index == 0 ? 0 : source.line_ends[index - 1] + 1,
                          source.line_ends[index]));
  }
  for (std::size_t place = 1; !code.lines && place < source.outline.size(); ++place) {
    if (!was_skipped(source.outline[place], code)) add_unit(place);
  }
}

// A lockfile's units are its packages.
void Recorder::add_packages(const Observation& observation, Draft& draft) {
  for (const FileId file : manifests_) {
    const std::string& path = tree_->paths()[file];
    if (language_of_configuration(path) != language_scanning(observation.test)) continue;
    const Outline& units = source_of(file).outline;
    for (std::size_t place = 1; place < units.size(); ++place) {
      const Unit& unit = units[place];
      if (!observation.packages || std::ranges::count(*observation.packages, unit.name) > 0)
        draft.units.insert(place_of({path, unit.name, unit.key}));
    }
  }
}

void Recorder::add(const Observation& observation) {
  if (observation.test.empty() && observation.module.empty()) return;
  Draft& draft = observation.test.empty() ? modules_[observation.module] : tests_[observation.test];
  draft.is_complete = draft.is_complete && observation.is_complete && !observation.has_failed;
  draft.imports_unseen = draft.imports_unseen || observation.imports_unseen;
  for (const CodeSeen& code : observation.code) {
    if (const std::optional<FileId> file = tree_->find(code.path)) {
      add_code(*file, code, draft);
    } else if (observation.may_run_builds) {
      draft.is_complete = false;
    }
  }
  for (const std::string& path : observation.read) add_read(path, draft);
  for (const std::string& folder : observation.listed) {
    if (tree_->has(folder))
      draft.units.insert(
          place_of({.path = folder, .key = listing_key(*tree_, folder), .use = Use::listed}));
  }
  if (!observation.test.empty()) add_packages(observation, draft);
}

bool Recorder::still_holds(const RecordedUnit& unit) {
  if (unit.use == Use::listed) return unit.key == listing_key(*tree_, unit.path);
  const FileVersion* now = record_.version_of(unit.path);
  const FileVersion* then = earlier_->version_of(unit.path);
  const std::optional<FileId> file = tree_->find(unit.path);
  if (now == nullptr || then == nullptr || !file) return false;
  if (now->content == then->content) return true;
  return unit.use == Use::ran &&
         std::ranges::count(source_of(*file).outline, unit.key, &Unit::key) > 0;
}

// The tests that depended on a unit which is gone have run again, or are not vouched for.
void Recorder::carry_over(const Usage& usage, Draft& draft) {
  draft.imports_unseen = draft.imports_unseen || usage.imports_unseen;
  for (const std::uint32_t place : usage.units) {
    const RecordedUnit& unit = earlier_->units[place];
    if (still_holds(unit)) draft.units.insert(place_of(unit));
  }
}

Record Recorder::finish(const std::vector<std::string>& vouched,
                        const std::vector<std::string>& failed) {
  for (const std::string& test : vouched) {
    const Usage* usage = earlier_ != nullptr ? earlier_->usage_of(test) : nullptr;
    if (usage != nullptr && !tests_.contains(test)) carry_over(*usage, tests_[test]);
  }
  if (earlier_ != nullptr) {
    for (const Usage& usage : earlier_->modules) carry_over(usage, modules_[usage.path]);
  }
  for (const std::string& test : failed) tests_.erase(test);
  for (const auto& [path, draft] : tests_) {
    if (draft.is_complete && record_.version_of(path) != nullptr)
      record_.tests.push_back(
          {path, {draft.units.begin(), draft.units.end()}, draft.imports_unseen});
  }
  for (const auto& [path, draft] : modules_) {
    if (record_.version_of(path) != nullptr)
      record_.modules.push_back({path,
                                 {draft.units.begin(), draft.units.end()},
                                 draft.imports_unseen || !draft.is_complete});
  }
  return std::move(record_);
}

}  // namespace annals::impact
