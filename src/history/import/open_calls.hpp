// Pairs tool results with their calls, by id, across readings of a log.
#pragma once

#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "history/store/block.hpp"

namespace annals::history {

class OpenCalls {
 public:
  // Notes a call. Gives a result its call's tool and files. Marks both if they are Annals' own.
  void pair(Entry& entry);

  void write(ByteWriter& out) const;
  void read(ByteReader& in);

 private:
  struct Call {
    std::string id;
    std::string tool;
    std::vector<std::string> files_read;
    std::vector<std::string> files_edited;
    bool is_own = false;
  };

  std::vector<Call> calls_;  // Oldest first.
};

}  // namespace annals::history
