#include "impact/plan/cache.hpp"

#include <algorithm>

#include "base/archive.hpp"
#include "base/os/files.hpp"

namespace annals::impact {
namespace {

constexpr std::size_t max_cached_source_bytes = std::size_t{4} << 20;
constexpr std::size_t max_summary_bytes = std::size_t{128} << 10;
constexpr std::size_t entry_frame_bytes = 19;  // At most.
constexpr std::int64_t max_cache_file_bytes = std::int64_t{1} << 30;
constexpr std::int64_t abandoned_after_ms = 10 * minute_ms;

// It is apart from the cache, which may be copied from elsewhere.
std::string private_key(const std::string& store) {
  const std::string path = store + "/impact.key";
  if (stamp_of_file(path).value_or(FileStamp()).size != hash_key_bytes)
    write_file_atomically(path, random_bytes(hash_key_bytes));
  return read_file(path, hash_key_bytes);
}

}  // namespace

SummaryCache::SummaryCache(const std::string& store, const ImpactSettings& settings,
                           std::uint64_t version)
    : path_(store + "/cache/impact/summaries"),
      version_(version),
      max_entries_(settings.cache_entries),
      max_bytes_(settings.cache_bytes) {
  try {
    if (settings.uses_cache) load(store);
  } catch (const Error& error) {
    counts_.corrupt += error.code() == ErrorCode::damaged ? 1 : 0;
  }
}

void SummaryCache::load(const std::string& store) {
  make_private_folder(store);
  key_ = private_key(store);
  stored_ = read_file(path_, max_cache_file_bytes);
  for (ByteReader in(stored_); !in.rest().empty();) {
    entries_.push_back({in.hash(), in.hash(), in.text()});
    places_[entries_.back().name] = entries_.size() - 1;
  }
}

Hash SummaryCache::seal_of(Hash name, std::string_view summary) const {
  return keyed_hash(key_, std::to_string(name).append(" ").append(summary));
}

Summary SummaryCache::summary_of(std::string_view path, std::string_view content) {
  const bool is_cached = !key_.empty() && content.size() <= max_cached_source_bytes;
  const Hash name =
      is_cached ? hash_text(path, hash_number(version_, keyed_hash(key_, content))) : 0;
  const auto place = is_cached ? places_.find(name) : places_.end();
  Entry* const entry = place != places_.end() ? &entries_[place->second] : nullptr;
  const bool is_hit = entry != nullptr && entry->seal == seal_of(name, entry->summary);
  Summary summary;
  ByteWriter out;
  if (is_hit) {
    ByteReader in(entry->summary);
    read_value(in, summary);
  } else {
    summary = scan(path, content);
    if (is_cached) write_value(out, summary);
  }
  const std::scoped_lock lock(mutex_);
  ++(is_hit ? counts_.hits : counts_.scans);
  if (entry != nullptr && !is_hit) {
    entry->is_corrupt = true;
    ++counts_.corrupt;
  }
  if (is_cached && !is_hit && out.bytes().size() <= max_summary_bytes)
    added_.emplace_back(name, std::move(out.bytes()));
  return summary;
}

void SummaryCache::write(const std::vector<Entry>& entries) const {
  ByteWriter out;
  for (const Entry& entry : entries) {
    out.hash(entry.name);
    out.hash(entry.seal);
    out.text(entry.summary);
  }
  const std::string folder(parent_folder(path_));
  make_private_folder(folder);
  // What a killed writer left.
  list_folder(folder, [&](const FolderEntry& entry) {
    const Time written = entry.stamp().value_or(FileStamp()).modified_ns / ns_a_ms;
    if (entry.name.ends_with(".tmp") && now() - written > abandoned_after_ms)
      remove_tree(folder + "/" + std::string(entry.name));
  });
  write_file_atomically(path_, out.bytes());
}

CacheCounts SummaryCache::save() {
  std::vector<Entry> kept = entries_;
  std::erase_if(kept, [](const Entry& entry) { return entry.is_corrupt; });
  std::ranges::sort(added_);
  for (const auto& [name, summary] : added_)
    kept.push_back({name, seal_of(name, summary), summary});
  auto oldest = kept.end();
  for (std::int64_t bytes = 0; oldest != kept.begin() && kept.end() - oldest < max_entries_;
       --oldest) {
    bytes += static_cast<std::int64_t>(std::prev(oldest)->summary.size() + entry_frame_bytes);
    if (bytes > max_bytes_) break;
  }
  const std::int64_t evictions = oldest - kept.begin();
  if (key_.empty() || (added_.empty() && evictions == 0 && counts_.corrupt == 0)) return counts_;
  try {
    write({oldest, kept.end()});
  } catch (const Error&) {
    return counts_;
  }
  counts_.writes = std::ssize(added_);
  counts_.evictions = evictions;
  return counts_;
}

}  // namespace annals::impact
