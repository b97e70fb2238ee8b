// The import policy: how long a request reads new logs before it answers, and what becomes of the
// rest. It always imports into this machine's history.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/os/files.hpp"
#include "history/import/import.hpp"
#include "ops/context/caller.hpp"
#include "ops/context/stores.hpp"

namespace annals::ops {

class Importer {
 public:
  // Of logs that an older reader has read. An answer does not wait for long ones.
  enum class Repairs : std::uint8_t { all, only_short };

  Importer(Caller& caller, Stores& stores) : caller_(&caller), stores_(&stores) {}

  // Before reading history. It leaves time for the answer, and a detached import does the rest. A
  // server has only what was pushed.
  history::ImportReport catch_up();
  // Before changing history. Throws unless everything was imported.
  void catch_up_fully();

  // Imports until `stop`. No paths: the hosts' own folders, and all paths named before.
  history::ImportReport import(std::vector<std::string> paths, const Stop& stop,
                               Repairs repairs = Repairs::all);
  // As import(), but where the disk is full or failing, it warns and leaves the logs for later.
  history::ImportReport import_if_possible(const Stop& stop);
  // One live log, without looking at the others or keeping up with its path.
  void import_log(const std::string& path, const Stop& stop);
  // For half a second. The newest logs are read first, so that finds whoever is at work.
  void import_newest();
  // In another process, at low priority. Does nothing if an import is running.
  void import_detached();
  // The same, to embed what is due. Does nothing if that is under way.
  void embed_detached();

  // Changed logs that the last import did not get to.
  [[nodiscard]] std::int64_t logs_left() const { return logs_left_; }
  // Waits for any running import, and keeps others out while the file is open.
  [[nodiscard]] File lock_for_import();

 private:
  [[nodiscard]] Stop catch_up_deadline();

  Caller* caller_;
  Stores* stores_;
  std::int64_t logs_left_ = 0;
};

}  // namespace annals::ops
