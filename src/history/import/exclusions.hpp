// `index.exclude`: which folders it names, and how they stay out once they are gone.
//
// No excluded path is stored. The table `exclusions` pairs the hash of a session, a folder or a
// remote with hashes of the reasons: the pattern that matched, and the folders that hold the match.
// It stays out while one of those reasons holds.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "history/import/placement.hpp"

namespace annals::history {

// Whether a pattern names the folder or one above it.
[[nodiscard]] bool is_excluded(const Config& config, std::string_view folder);
// Whether any of the session was kept out.
[[nodiscard]] bool is_excluded(Store& store, Hash session_key);

struct Exclusion {
  std::vector<Hash> keys;  // Of folders and remotes by which later logs may name the same project.
  std::vector<Hash> reasons;
};

// Used by one thread at a time.
class Exclusions {
 public:
  explicit Exclusions(Store& store);

  [[nodiscard]] bool is_empty() const { return config_->excluded_folders.empty(); }
  // `folder` is as a log names it: a path, which may be gone, or a hash or a slug of one.
  [[nodiscard]] std::optional<Exclusion> find(const std::string& folder, const Placement& placement,
                                              std::string_view logged_remote);

 private:
  [[nodiscard]] std::vector<Hash> reasons_for_missing(const std::string& folder,
                                                      const std::string& remote);
  void survey();
  void survey_repository(const std::string& folder, const std::vector<Hash>& reasons);

  const Config* config_;
  std::map<Hash, std::vector<Hash>> reasons_by_key_;
  bool has_surveyed_ = false;
};

// Whether the patterns differ from those of the last import.
[[nodiscard]] bool exclusions_have_changed(Store& store);

// These write; call them in a transaction.
void record_exclusion(Store& store, Hash session_key, const Exclusion& exclusion);
// It stays out until the patterns change, and is then judged again.
void exclude_for_unknown_reason(Store& store, Hash session_key);
// For the same reasons as another session.
void exclude_like(Store& store, Hash session_key, Hash other_key);
// Lets in a session that an older release kept out, if the patterns have changed since and its
// folder is there to be judged by them.
void settle_doubtful_exclusion(Store& store, Hash session_key, const std::string& folder);
// Has the logs read again whose reasons to stay out are gone.
void reconsider_exclusions(Store& store);

}  // namespace annals::history
