// Reads and prepares logs on all cores, and hands the batches to one consumer.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/os/stop.hpp"
#include "history/import/prepare.hpp"
#include "hosts/discover.hpp"

namespace annals::history {

struct PendingLog {
  hosts::Source source;
  ReadPosition position;
  bool is_for_newer_reader = false;  // An older one has read it, and it starts over.
};

struct Delivery {
  std::size_t log = 0;  // Its index.
  PreparedBatch batch;
  std::int64_t bytes_read = 0;
  std::string failure;  // If set, the log could not be read further and there is no batch.
};

// Starts logs in order. One log's batches arrive in order, on the calling thread, and those
// waiting take bounded memory. After `stop`, only batches that were already read arrive.
void read_in_parallel(const std::vector<PendingLog>& logs, WorkspacePolicies& policies,
                      const Stop& stop, const std::function<void(Delivery&)>& consume);

}  // namespace annals::history
