// Who makes a request, from which folder, and under which settings.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "agent/callers.hpp"
#include "base/config.hpp"
#include "base/os/environment.hpp"
#include "base/os/stop.hpp"
#include "ops/core/common_arguments.hpp"
#include "ops/output/text.hpp"
#include "redact/output.hpp"
#include "verify/changes.hpp"

namespace annals::ops {

struct Network;

// A program that takes over the terminal once the request is done.
struct Successor {
  std::string program;  // Its whole path.
  std::vector<std::string> arguments;
  std::string folder;
};

// What a frontend knows of its client, and the ways that it has to reach it.
struct Client {
  Environment environment;
  Stop stop;
  redact::Destination destination = redact::Destination::program;
  bool is_person = false;       // Someone is watching a terminal.
  bool is_at_terminal = false;  // A person typed the command, wherever its output goes.
  bool is_command_line = true;
  bool is_page = false;
  bool is_confined = false;  // It must not learn of other workspaces.
  agent::Identity identity;  // Where the frontend knows it.
  std::function<void(const std::string& message)> warn;
  // Each of these may be empty.
  const Network* network = nullptr;
  std::function<void(std::int64_t done, std::int64_t in_all)> show_progress;    // Bytes imported.
  std::function<void(std::int64_t done, std::int64_t in_all)> show_sending;     // Sessions pushed.
  std::function<void(std::int64_t done, std::int64_t in_all)> show_embedding;   // Blocks.
  std::function<void(std::int64_t done, std::int64_t in_all)> show_installing;  // A model's bytes.
  std::function<bool(const std::string& question)> ask;
  std::function<std::string()> read_input;  // What was piped in.
  // The line that the person types after `prompt`, which must be safe already.
  std::function<std::string(const std::string& prompt)> read_line;
  Style prompt_style;
  std::function<void(Successor successor)> hand_over;
  std::function<void(std::string_view bytes)> stream;  // For output too large to return.
};

class Caller {
 public:
  Caller(Client client, CommonArguments options);

  [[nodiscard]] const Client& client() const { return client_; }
  [[nodiscard]] const CommonArguments& options() const { return options_; }
  // The client's, with the deadline of --timeout.
  [[nodiscard]] const Stop& stop() const { return stop_; }

  void warn(const std::string& message) const { client_.warn(message); }
  // Throws `refused` unless --yes was given or the client agrees.
  void confirm(const std::string& question) const;

  // Where logs and settings are looked for. The demo has its own.
  [[nodiscard]] const Environment& environment();
  [[nodiscard]] const Config& config();
  [[nodiscard]] std::string store_folder() const;

  // The folder that the request is about; empty for the demo.
  [[nodiscard]] std::string folder();
  // The top of the working tree that holds that folder.
  [[nodiscard]] std::string checkout();
  // The main working tree of its repository, else the folder.
  [[nodiscard]] std::string root();
  // The checkout, or the demo's own code.
  [[nodiscard]] verify::Worktree worktree();

  // "~" is the client's real home, also in the demo.
  [[nodiscard]] std::string expand_home(std::string_view typed) const {
    return client_.environment.expand_home(typed);
  }
  // The whole path of a project's file, with its folder's links resolved. A relative name is from
  // the request's folder, unless only `top` has it.
  [[nodiscard]] std::string project_file(const std::string& typed, const std::string& top);
  // The real path of a file to write. Throws if it is one of the store's own.
  [[nodiscard]] std::string output_path(const std::string& named) const;

 private:
  Client client_;
  CommonArguments options_;
  Stop stop_;
  std::optional<Environment> demo_environment_;
  std::optional<Config> config_;
};

}  // namespace annals::ops
