#include "impact/record/record.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/archive.hpp"
#include "base/git/repository.hpp"
#include "base/os/files.hpp"
#include "impact/core/language.hpp"
#include "impact/core/paths.hpp"

namespace annals::impact {
namespace {

// Raise it with any change to the layout, to the outlines, or to what the observers report.
constexpr std::string_view record_heading = "annals test record 1\n";
constexpr std::int64_t max_record_bytes = std::int64_t{1} << 30;

template <class Row>
const Row* row_with_path(const std::vector<Row>& rows, const std::string& path) {
  const auto found = std::ranges::lower_bound(rows, path, {}, &Row::path);
  return found != rows.end() && found->path == path ? &*found : nullptr;
}

bool has_only_known_units(const Record& record, const std::vector<Usage>& usages) {
  return std::ranges::all_of(usages, [&](const Usage& usage) {
    return std::ranges::all_of(usage.units,
                               [&](std::uint32_t unit) { return unit < record.units.size(); });
  });
}

}  // namespace

const FileVersion* Record::version_of(const std::string& path) const {
  return row_with_path(files, path);
}

const Usage* Record::usage_of(const std::string& test) const { return row_with_path(tests, test); }

std::string record_path(const std::string& store, const std::string& top,
                        const std::string& folder) {
  const std::string root = find_repository(top).value_or(Repository{.root = top}).root;
  return fmt::format("{}/impact/{:016x}.record", store, hash_text(folder, hash_text(root)));
}

std::optional<Record> load_record(const std::string& path) {
  if (!exists(path)) return std::nullopt;
  const std::string bytes = read_file(path, max_record_bytes);
  if (!bytes.starts_with(record_heading))
    throw Error(ErrorCode::damaged, path + " is not a test record of this version of Annals");
  ByteReader in(std::string_view(bytes).substr(record_heading.size()));
  Record record;
  const Hash checksum = in.rest().size() >= sizeof(Hash) ? in.hash() : 0;
  const bool is_whole = checksum == hash_text(in.rest());
  if (is_whole) read_value(in, record);
  if (!is_whole || !has_only_known_units(record, record.tests) ||
      !has_only_known_units(record, record.modules))
    throw Error(ErrorCode::damaged, "the test record " + path + " is damaged");
  return record;
}

bool is_record_or_empty(const std::string& path) {
  const std::string_view name = record_heading.substr(0, record_heading.rfind(' '));
  return name.starts_with(File::open_to_read(path).read_at(0, name.size()));
}

void save_record(const Record& record, const std::string& path) {
  ByteWriter body;
  write_value(body, record);
  ByteWriter out;
  out.raw(record_heading);
  out.hash(hash_text(body.bytes()));
  out.raw(body.bytes());
  make_private_folder(std::string(parent_folder(path)));
  write_file_atomically(path, out.bytes());
}

FileVersion version_now(const Tree& tree, FileId file, const FileVersion* known) {
  const Hash indexed = tree.indexed_version(file);
  if (known != nullptr && indexed != 0 && indexed == known->indexed) return *known;
  const std::string& path = tree.paths()[file];
  const std::optional<std::string> text = tree.read(file);
  if (!text) {
    // Too large to read, or a link to nowhere: only git, or its time, can tell it unchanged.
    const FileStamp stamp = stamp_of_file(tree.top() + "/" + path).value_or(FileStamp());
    return {path, indexed, hash_number(static_cast<Hash>(stamp.modified_ns), indexed)};
  }
  const Hash content = hash_text(*text);
  if (known != nullptr && content == known->content) return {path, indexed, content, known->top};
  const std::optional<Outline> units = outline(path, *text);
  return {path, indexed, content, units ? units->front().key : 0};
}

std::vector<FileVersion> versions_now(const Tree& tree, const Record* known) {
  std::vector<FileVersion> versions;
  for (FileId file = 0; file < tree.paths().size(); ++file) {
    if (tree.is_deleted(file)) continue;
    versions.push_back(version_now(
        tree, file, known != nullptr ? known->version_of(tree.paths()[file]) : nullptr));
  }
  return versions;
}

Hash listing_key(const Tree& tree, const std::string& folder) {
  Hash key = 1;
  for (auto [file, end] = tree.range_under(folder); file < end; ++file) {
    if (!tree.is_deleted(file)) key = hash_text(tree.paths()[file], key);
  }
  return key;
}

}  // namespace annals::impact
