// Loads CSV files into a graph, all or nothing.
#pragma once

#include "graph/storage/backend.hpp"

namespace annals::graph {

struct LoadedFile {
  std::string file;
  std::string type;
  std::int64_t rows = 0;
  // These two were passed over.
  std::int64_t title_rows = 0;
  std::vector<std::string> unknown_columns;
};

// A bad row is an error that names its file, its line and the cause.
[[nodiscard]] std::vector<LoadedFile> load_files(Backend& backend, const Schema& schema,
                                                 const std::string& folder);

}  // namespace annals::graph
