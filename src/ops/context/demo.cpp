#include "ops/context/demo.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/os/files.hpp"
#include "base/os/lock.hpp"

namespace annals::ops {

std::string demo_folder(const std::string& named_store, const Environment& environment) {
  // Each release's demo, and each home's, is apart from the others.
  Hash name = hash_text(environment.get("HOME"), hash_number(geteuid(), hash_text(ANNALS_VERSION)));
  for (const EmbeddedFile& file : demo_files()) name = hash_text(file.content, name);
  const std::string parent = !named_store.empty() ? named_store : environment.temporary_folder();
  make_private_folder(real_path(parent));
  return fmt::format("{}/annals-demo-{:012x}", real_path(parent), name >> 16);
}

Environment install_demo(const std::string& folder) {
  make_private_folder(folder);
  struct stat status{};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      status.st_uid != geteuid()) {
    throw Error(ErrorCode::io, fmt::format("{} belongs to someone else", folder),
                "choose another place for the demo with --store DIR");
  }
  const std::string home = folder + "/logs";
  const std::optional<File> installing = take_lock(folder + "/demo.lock", {});
  for (const EmbeddedFile& file : demo_files()) {
    const std::string path = fmt::format("{}/{}", home, file.path);
    if (exists(path)) continue;
    make_private_folder(std::string(parent_folder(path)));
    write_file_atomically(path, file.content);
  }
  return Environment({"HOME=" + home});
}

}  // namespace annals::ops
