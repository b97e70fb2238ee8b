#include "harness/scratch_postgres.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "harness/peers.hpp"

namespace annals::bench {
namespace {

std::string output_of(Command command) {
  command.error_path.clear();
  const Captured captured = capture(command);
  if (captured.status != 0)
    throw Error(ErrorCode::io, fmt::format("{}: {}", join(command.words, " "), captured.output));
  return std::string(trim(captured.output));
}

}  // namespace

std::string postgres_folder() {
  static const std::string folder(
      trim(capture({{"pg_config", "--bindir"}, scratch_environment("/")}).output));
  return exists(folder + "/initdb") ? folder : "";
}

int free_port() {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* const general = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  const bool is_found =
      probe >= 0 && bind(probe, general, size) == 0 && getsockname(probe, general, &size) == 0;
  if (probe >= 0) close(probe);
  if (!is_found) throw system_error("find a port on", "loopback");
  return ntohs(address.sin_port);
}

ScratchPostgres::ScratchPostgres(std::vector<std::string> settings, std::string programs)
    : programs_(std::move(programs)),
      folder_(std::filesystem::temp_directory_path() / ("annals-postgres-" + random_hex(6))),
      password_(random_hex(12)),
      port_(free_port()),
      settings_(std::move(settings)) {
  if (programs_.empty())
    throw Error(ErrorCode::not_found, "PostgreSQL's server is not installed",
                "scripts/peers postgres installs it");
  write_file_atomically(folder_.path() + "/password", password_);
  if (geteuid() == 0) output_of({{"chown", "-R", "nobody", folder_.path()}});
  output_of(
      command("initdb", {"--pgdata=data", "--username=owner", "--pwfile=password",
                         "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync"}));
  start();
}

ScratchPostgres::ScratchPostgres(ReplicaOf of)
    : programs_(of.primary->programs_),
      folder_(std::filesystem::temp_directory_path() / ("annals-postgres-" + random_hex(6))),
      password_(of.primary->password_),
      port_(free_port()),
      settings_(of.primary->settings_) {
  if (geteuid() == 0) output_of({{"chown", "-R", "nobody", folder_.path()}});
  output_of(command("pg_basebackup", {"--pgdata=data", "--dbname", of.primary->url(),
                                      "--write-recovery-conf", "--checkpoint=fast", "--no-sync"}));
  start();
}

ScratchPostgres::~ScratchPostgres() { kill(); }

Command ScratchPostgres::command(const char* program, std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), fmt::format("{}/{}", programs_, program));
  // It refuses to run as root.
  if (geteuid() == 0)
    arguments.insert(arguments.begin(), {"setpriv", "--reuid=nobody", "--regid=65534",
                                         "--clear-groups", "--pdeathsig=QUIT"});
  return {std::move(arguments), scratch_environment(folder_.path()), folder_.path()};
}

void ScratchPostgres::start() {
  Command server =
      command("postgres", {"-D", "data", "-h", "127.0.0.1", "-k", "", "-p", std::to_string(port_)});
  for (const std::string& setting : settings_)
    server.words.insert(server.words.end(), {"-c", setting});
  server.error_path = folder_.path() + "/log";
  const Process& process = server_.emplace(server);
  while (capture(command("pg_isready", {"--dbname", url()})).status != 0) {
    if (process.has_ended())
      throw Error(ErrorCode::io,
                  "PostgreSQL did not start: " + read_file(server.error_path, 1 << 20));
    sleep_ms(20);
  }
}

void ScratchPostgres::kill() {
  if (!server_) return;
  server_->signal(SIGQUIT);
  std::ignore = server_->wait();
  server_.reset();
}

std::string ScratchPostgres::url(std::string_view user) const {
  return fmt::format("postgresql://{}:{}@127.0.0.1:{}/postgres", user, password_, port_);
}

void ScratchPostgres::add_role(std::string_view name) const {
  run(fmt::format("CREATE ROLE {} LOGIN PASSWORD '{}'", name, password_));
}

std::string ScratchPostgres::run(const std::string& sql) const {
  return output_of(command("psql", {"-XAqt", "--dbname", url(), "--command", sql}));
}

}  // namespace annals::bench
