// Rows of one workspace, on their way into the server's tables by COPY.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "db/database.hpp"
#include "db/server.hpp"

namespace annals::team {

using Cells = std::vector<db::Argument>;

// `types` has an i for each integer column of the row, and a t for each of text.
[[nodiscard]] Cells cells_of(const db::Rows& row, std::string_view types);
[[nodiscard]] Hash digest_of(const Cells& cells, Hash seed);

// Use it in a transaction, and flush before the end.
class CopyBuffer {
 public:
  CopyBuffer(db::Server& server, Hash workspace) : server_(&server), workspace_(workspace) {}

  // In the table's order, without the workspace.
  void add(const std::string& table, const Cells& cells);
  void flush();

 private:
  db::Server* server_;
  Hash workspace_;
  std::map<std::string, std::string> rows_;  // By table.
  std::size_t bytes_ = 0;
};

}  // namespace annals::team
