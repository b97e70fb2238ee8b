// The commands that need HTTP, TLS or PostgreSQL. `annals` hands over to this, and so starts
// without them.
#include <array>

#include "frontends/cli/run.hpp"
#include "frontends/hooks/serve.hpp"
#include "frontends/http/download.hpp"
#include "frontends/http/record.hpp"
#include "frontends/http/serve.hpp"
#include "frontends/mcp/serve.hpp"
#include "postgres/graph_backend.hpp"
#include "postgres/server.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): only if there is no memory left to report an error.
int main(int count, char** values) {
  using namespace annals;
  constexpr std::array servers{cli::Server{"record", http::record},
                               cli::Server{"serve", http::serve}, cli::Server{"hook", hooks::serve},
                               cli::Server{"mcp", mcp::serve}};
  static constexpr ops::Network network{postgres::connect, postgres::open_graph, http::download};
  return cli::run({values + 1, values + count}, Environment::of_process(), servers, &network);
}
