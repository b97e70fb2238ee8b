#include "base/os/lock.hpp"

#include <algorithm>

namespace annals {

std::optional<File> take_lock(const std::string& path, const Stop& stop) {
  File file = File::open_to_write(path);
  // flock has no timeout of its own.
  for (std::int64_t pause_ms = 1; !file.try_lock();
       pause_ms = std::min<std::int64_t>(pause_ms + 1, 10)) {
    if (stop.requested()) return std::nullopt;
    sleep_ms(pause_ms);
  }
  return file;
}

}  // namespace annals
