// A PostgreSQL server on loopback, in a temporary folder, with a password of its own.
#pragma once

#include <optional>

#include "base/os/process.hpp"
#include "harness/disposable.hpp"

namespace annals::bench {

// Where initdb and its kin are. Empty if they are not installed.
[[nodiscard]] std::string postgres_folder();

class ScratchPostgres {
 public:
  // Each setting is NAME=VALUE. Throws if PostgreSQL is not installed, or does not start.
  explicit ScratchPostgres(std::vector<std::string> settings = {},
                           std::string programs = postgres_folder());
  struct ReplicaOf {
    const ScratchPostgres* primary;
  };
  // It streams from the primary.
  explicit ScratchPostgres(ReplicaOf of);
  ScratchPostgres(const ScratchPostgres&) = delete;
  ScratchPostgres& operator=(const ScratchPostgres&) = delete;
  ~ScratchPostgres();

  [[nodiscard]] std::string url(std::string_view user = "owner") const;
  [[nodiscard]] const std::string& password() const { return password_; }
  // Through psql. Returns the rows, one a line.
  std::string run(const std::string& sql) const;  // NOLINT(modernize-use-nodiscard)

  // It has the same password as the owner.
  void add_role(std::string_view name) const;

  void start();
  // As a crash would.
  void kill();

 private:
  [[nodiscard]] Command command(const char* program, std::vector<std::string> arguments) const;

  std::string programs_;
  DisposableFolder folder_;
  std::string password_;
  int port_;
  std::vector<std::string> settings_;
  std::optional<Process> server_;
};

// One that nothing on loopback listens to.
[[nodiscard]] int free_port();

}  // namespace annals::bench
