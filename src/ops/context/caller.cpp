#include "ops/context/caller.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/git/repository.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "board/store.hpp"
#include "history/store/store.hpp"
#include "ops/context/demo.hpp"
#include "ops/context/store_layout.hpp"
#include "ops/core/common_arguments.hpp"
#include "ops/core/parameter.hpp"

namespace annals::ops {

Caller::Caller(Client client, CommonArguments options)
    : client_(std::move(client)), options_(std::move(options)), stop_(client_.stop) {
  if (options_.timeout) stop_ = stop_.within(options_.timeout->ms);
  // An unset shell variable gives an empty value, which must not mean the default.
  if (options_.store && options_.store->empty())
    throw Error(ErrorCode::usage, "--store needs a folder");
  if (options_.workspace && options_.workspace->empty())
    throw Error(ErrorCode::usage, "--workspace needs a folder");
  if (options_.db && trim(*options_.db).empty())
    throw Error(ErrorCode::usage, "--db needs a URL, or \"local\"");
  if (options_.db && options_.demo) throw conflicting_flags("db", "demo");
}

void Caller::confirm(const std::string& question) const {
  if (options_.yes) return;
  if (!client_.ask) {
    throw Error(ErrorCode::refused, "this needs a confirmation: " + question,
                "repeat it with --yes");
  }
  if (!client_.ask(question)) throw Error(ErrorCode::refused, "nothing was changed");
}

const Environment& Caller::environment() {
  if (!options_.demo) return client_.environment;
  if (!demo_environment_) demo_environment_ = install_demo(store_folder());
  return *demo_environment_;
}

const Config& Caller::config() {
  if (!config_) config_ = load_user_config(environment());
  return *config_;
}

std::string Caller::store_folder() const {
  const Environment& environment = client_.environment;
  const std::string named =
      environment.expand_home(options_.store.value_or(std::string(environment.get("ANNALS_HOME"))));
  if (options_.demo) return demo_folder(named, environment);
  if (!named.empty()) return real_path(named);
  const std::string data = environment.folder("XDG_DATA_HOME", ".local/share");
  if (data.empty()) {
    throw Error(ErrorCode::bad_input, "there is no place for the store: HOME is not set",
                "set HOME or ANNALS_HOME, or pass --store DIR");
  }
  return data + "/annals";
}

std::string Caller::folder() {
  if (options_.demo) return {};
  return real_path(environment().expand_home(options_.workspace.value_or(".")));
}

std::string Caller::checkout() {
  const std::optional<Repository> repository = find_repository(folder());
  return repository ? repository->checkout : folder();
}

std::string Caller::root() {
  const std::string here = folder();
  return find_repository(here).value_or(Repository{here}).root;
}

verify::Worktree Caller::worktree() {
  return {.top = options_.demo ? environment().expand_home("~/shop-api") : checkout(),
          .store = store_folder(),
          .environment = client_.environment,
          .config = &config()};
}

std::string Caller::project_file(const std::string& typed, const std::string& top) {
  std::string whole = client_.environment.expand_home(typed);
  if (!whole.starts_with('/')) {
    const std::string from_top = fmt::format("{}/{}", top, whole);
    const std::string from_here =
        folder().empty() ? from_top : fmt::format("{}/{}", folder(), whole);
    whole = !exists(from_here) && exists(from_top) ? from_top : from_here;
  }
  // The file itself may be a link, or gone, so only its folder is resolved.
  return fmt::format("{}/{}", real_path(std::string(parent_folder(whole))), file_name(whole));
}

std::string Caller::output_path(const std::string& named) const {
  if (!client_.is_command_line)
    throw Error(ErrorCode::refused, "only a command line can write a file");
  if (named.empty()) throw Error(ErrorCode::usage, "--out needs a file");
  std::string path = real_path(client_.environment.expand_home(named));
  // By prefix, to cover a database's -wal and -shm files too.
  if (path.starts_with(history::Store::path_in(store_folder())) ||
      is_within(path, graphs_folder(store_folder())) ||
      path.starts_with(board::Store::path_in(store_folder()))) {
    throw Error(ErrorCode::refused, fmt::format("{} is part of the store", path),
                "choose another file");
  }
  return path;
}

}  // namespace annals::ops
