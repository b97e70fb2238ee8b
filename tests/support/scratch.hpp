// Files for tests: a throw-away folder, the project's fixtures, and the outside samples.
#pragma once

#include <string>
#include <string_view>

namespace annals::testing {

// A new empty folder, removed with all in it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::string& root() const { return root_; }
  [[nodiscard]] std::string path(std::string_view relative) const;
  // These make missing folders, and return the file's path.
  std::string write(std::string_view relative, std::string_view content);
  std::string append(std::string_view relative, std::string_view content);

 private:
  std::string root_;
};

[[nodiscard]] std::string read_whole(const std::string& path);
// Below the project's root.
[[nodiscard]] std::string source_path(std::string_view relative);
// Below tests/fixtures.
[[nodiscard]] std::string read_fixture(std::string_view relative);
// Below ../shared/data, which is not part of the project. Empty when it is absent.
[[nodiscard]] std::string sample_path(std::string_view relative);
// One checksummed zstd frame.
[[nodiscard]] std::string zstd_frame(std::string_view content);

// The board's tests run twice: on SQLite, and with --on-server, on PostgreSQL.
[[nodiscard]] bool is_on_server();

}  // namespace annals::testing
