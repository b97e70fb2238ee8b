#include <array>

#include "frontends/cli/run.hpp"
#include "frontends/hooks/serve.hpp"
#include "frontends/mcp/serve.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): only if there is no memory left to report an error.
int main(int count, char** values) {
  using namespace annals;
  constexpr std::array servers{cli::Server{"hook", hooks::serve}, cli::Server{"mcp", mcp::serve}};
  return cli::run({values + 1, values + count}, Environment::of_process(), servers);
}
