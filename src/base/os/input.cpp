#include "base/os/input.hpp"

#include <poll.h>
#include <unistd.h>

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace annals {
namespace {

constexpr int silence_ms = 1000;
constexpr int silence_after_object_ms = 100;
constexpr std::size_t max_input_bytes = std::size_t{64} << 20;

}  // namespace

std::string read_piped_json() {
  std::string input;
  std::array<char, 16384> buffer{};
  for (pollfd readable{.fd = STDIN_FILENO, .events = POLLIN};
       poll(&readable, 1, trim(input).ends_with('}') ? silence_after_object_ms : silence_ms) > 0;) {
    const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size <= 0) break;
    input.append(buffer.data(), static_cast<std::size_t>(size));
    if (input.size() > max_input_bytes)
      throw Error(ErrorCode::bad_input, "the input is over 64 MiB");
  }
  return input;
}

}  // namespace annals
