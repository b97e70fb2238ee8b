#include "ops/upkeep/new_store.hpp"

#include <fmt/core.h>

#include <functional>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "ops/context/context.hpp"

namespace annals::ops {

std::string unused_folder(Context& context, const NewStoreArguments& arguments) {
  if (arguments.folder.empty()) throw Error(ErrorCode::usage, "DIR must name a folder");
  std::string folder = real_path(context.caller.expand_home(arguments.folder));
  bool is_used = false;
  list_folder(folder, [&](const FolderEntry& /*entry*/) { is_used = true; });
  if (is_used)
    throw Error(ErrorCode::refused, folder + " is not empty",
                "give each copy a new folder, such as one named by the date");
  return folder;
}

void fill_through_draft(const std::string& folder,
                        const std::function<void(const std::string& draft)>& fill) {
  // Its name keeps what a killed command leaves from being taken for a whole store.
  const std::string draft = folder + "/unfinished";
  make_private_folder(folder);
  make_private_folder(draft);
  try {
    fill(draft);
  } catch (const Error&) {
    remove_tree(draft);
    throw;
  }
  std::vector<std::string> names;
  list_folder(draft, [&](const FolderEntry& entry) { names.emplace_back(entry.name); });
  for (const std::string& name : names)
    rename_path(fmt::format("{}/{}", draft, name), fmt::format("{}/{}", folder, name));
  remove_tree(draft);
  sync_folder(folder);
}

}  // namespace annals::ops
