// The history store: history.db in the store's folder.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/config.hpp"
#include "base/os/stop.hpp"
#include "db/database.hpp"

namespace annals::history {

// What the store is about to be used for; see tune_for().
enum class Job : std::uint8_t { lookup, scan, bulk_write };

class Store {
 public:
  // Creates the folder, for its owner alone, and the database.
  Store(std::string folder, Config config, std::int64_t patience_ms = db::usual_patience_ms);
  // What a team has pushed. It has no folder, and is never imported into.
  Store(std::unique_ptr<db::Server> server, Config config);

  [[nodiscard]] static std::string path_in(const std::string& folder) {
    return folder + "/history.db";
  }
  [[nodiscard]] static db::Schema schema();
  [[nodiscard]] db::Database& db() { return database_; }
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] const Config& config() const { return config_; }

  // Sizes the page cache, the mapping and the WAL, apart from what the user configured.
  void tune_for(Job job);

  // Only the holder of this lock changes the history, so it may cache what it read from one
  // transaction to the next. Closing the file releases it. Empty if `stop` came first.
  [[nodiscard]] std::optional<File> lock_for_import(const Stop& stop);

  // Whether no process is the importer of the store in this folder.
  [[nodiscard]] static bool is_idle(const std::string& folder);

  // Zero if it was never set.
  [[nodiscard]] std::uint64_t setting(std::string_view name);
  void set(std::string_view name, std::uint64_t value);

 private:
  std::string folder_;
  Config config_;
  db::Database database_;
};

}  // namespace annals::history
