// Run by the build: fills a template of packaging/ from the operation table.
//   annals-manual TEMPLATE OUTPUT
#include "base/os/files.hpp"
#include "frontends/manual/manual.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): an exception stops the build, as it should.
int main(int count, char** values) {
  using namespace annals;
  if (count != 3) return 2;
  write_file_atomically(values[2], manual::filled(read_file(values[1], 1 << 20)));
  return 0;
}
