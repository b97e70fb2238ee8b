// Summaries, kept between plans in the user's store. Nothing that happens to it changes a plan.
#pragma once

#include <mutex>
#include <unordered_map>

#include "base/config.hpp"
#include "base/hash.hpp"
#include "impact/core/summary.hpp"

namespace annals::impact {

struct CacheCounts {
  std::int64_t scans = 0;
  std::int64_t hits = 0;
  std::int64_t writes = 0;
  std::int64_t corrupt = 0;
  std::int64_t evictions = 0;
};

class SummaryCache {
 public:
  SummaryCache(const std::string& store, const ImpactSettings& settings,
               std::uint64_t version = scanner_version);

  // From any thread.
  [[nodiscard]] Summary summary_of(std::string_view path, std::string_view content);
  // Replaces the file whole, and so takes no lock. Of two writers, the later wins.
  CacheCounts save();

 private:
  struct Entry {
    Hash name = 0;  // Of the path, the content and the scanner's version.
    Hash seal = 0;  // Of the name and the summary.
    std::string_view summary;
    bool is_corrupt = false;
  };

  void load(const std::string& store);
  [[nodiscard]] Hash seal_of(Hash name, std::string_view summary) const;
  void write(const std::vector<Entry>& entries) const;

  std::string path_;
  std::string key_;  // Empty if the cache is off.
  std::uint64_t version_;
  std::int64_t max_entries_;
  std::int64_t max_bytes_;
  std::string stored_;
  std::vector<Entry> entries_;  // The oldest first.
  std::unordered_map<Hash, std::size_t> places_;
  std::mutex mutex_;
  std::vector<std::pair<Hash, std::string>> added_;
  CacheCounts counts_;
};

}  // namespace annals::impact
