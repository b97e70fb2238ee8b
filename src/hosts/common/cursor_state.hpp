// What a reader carries from one reading to the next, in its cursor.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "hosts/common/reader.hpp"

namespace annals::hosts {

// A number for each of the most recent keys, such as the calls that await a result.
class RecentKeys {
 public:
  void put(Hash key, std::int64_t value);
  // Also forgets it.
  std::optional<std::int64_t> take(Hash key);
  [[nodiscard]] bool has(Hash key) const;
  void clear() { entries_.clear(); }

 private:
  friend class CursorState;
  std::vector<std::pair<Hash, std::int64_t>> entries_;  // Oldest first.
};

// Either loads fields or saves them, so that one list of them serves for both.
// A field that was not saved loads as zero or empty.
class CursorState {
 public:
  [[nodiscard]] static CursorState loading(const Cursor& cursor) { return {cursor, nullptr}; }
  [[nodiscard]] static CursorState saving(Cursor& cursor) { return {cursor, &cursor}; }

  void keep(std::string_view name, std::string& field) const;
  void keep(std::string_view name, std::int64_t& field) const;
  void keep(std::string_view name, Hash& field) const;
  void keep(std::string_view name, bool& field) const;
  void keep(std::string_view name, RecentKeys& field) const;

 private:
  CursorState(const Cursor& source, Cursor* target) : source_(source), target_(target) {}

  const Cursor& source_;
  Cursor* target_;  // Null when loading.
};

}  // namespace annals::hosts
