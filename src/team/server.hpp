// Setting up a team's server, opening it, and deciding who may use a workspace.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "db/server.hpp"

namespace annals::team {

struct ServerSetup {
  std::string server;
  std::int64_t format_version = 0;
  bool was_changed = false;
  bool has_vectors = false;
};

// Creates or migrates the schema. Others may do so at the same time.
ServerSetup set_up(db::Server& server);

// Throws unless the server has this release's schema. It writes nothing, so a replica will do.
[[nodiscard]] std::unique_ptr<db::Server> opened(std::unique_ptr<db::Server> server,
                                                 Hash workspace);
// Makes it the one that is read and written.
void enter(db::Server& server, Hash workspace);
// For reading history: all that the role may read.
void see_all_workspaces(db::Server& server);

enum class Access : std::uint8_t { none, read, write };

struct Grant {
  std::string role;
  bool may_write = false;
};

// Of the role that is connected.
[[nodiscard]] Access access_to(db::Server& server, Hash workspace);
// Only the schema's owner, who needs no grant, can do this.
void set_access(db::Server& server, Hash workspace, const std::string& role, Access access);
// Another role sees only its own.
[[nodiscard]] std::vector<Grant> grants_of(db::Server& server, Hash workspace);

}  // namespace annals::team
