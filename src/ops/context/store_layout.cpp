#include "ops/context/store_layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/os/files.hpp"
#include "board/store.hpp"
#include "history/store/store.hpp"

namespace annals::ops {

std::string graphs_folder(const std::string& store) { return store + "/graphs"; }

std::vector<std::string> databases_in(const std::string& store) {
  std::vector<std::string> paths;
  list_folder(graphs_folder(store), [&](const FolderEntry& entry) {
    if (entry.name.ends_with(".db"))
      paths.push_back(fmt::format("{}/{}", graphs_folder(store), entry.name));
  });
  std::ranges::sort(paths);
  paths.insert(paths.begin(), {history::Store::path_in(store), board::Store::path_in(store)});
  std::erase_if(paths, [](const std::string& path) { return !exists(path); });
  for (std::string& path : paths) path.erase(0, store.size() + 1);
  return paths;
}

}  // namespace annals::ops
