#include "agent/hook_records.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/local_time.hpp"
#include "base/os/files.hpp"
#include "base/os/lock.hpp"
#include "base/text.hpp"
#include "redact/redactor.hpp"

namespace annals::agent {
namespace {

constexpr std::int64_t max_problem_log_bytes = std::int64_t{32} << 10;
constexpr std::size_t problems_shown = 10;
constexpr std::int64_t record_patience_ms = 20;
constexpr std::int64_t hook_state_life_ms = 30 * day_ms;

std::string whole_or_nothing(const std::string& path) {
  const std::optional<FileStamp> stamp = stamp_of_file(path);
  return stamp ? File::open_to_read(path).read_at(0, static_cast<std::size_t>(stamp->size)) : "";
}

std::string last_message_path(const std::string& store, const std::string& workspace) {
  return fmt::format("{}/cache/guard/said-{:x}", store, hash_text(workspace));
}

}  // namespace

// One line a message: time, host, hash of the workspace, tokens, and those of them that recall
// took.
void record_message(const std::string& store, const HookMessage& message) try {
  std::optional<File> file =
      take_lock(store + "/hooks/added.log", Stop().within(record_patience_ms));
  if (!file) return;
  file->append(fmt::format("{} {} {:x} {} {}\n", now(), message.host, hash_text(message.workspace),
                           message.tokens.in_all, message.tokens.of_recall));
  make_private_folder(store + "/cache/guard");
  File::open_to_write(last_message_path(store, message.workspace))
      .replace(fmt::format("{} {} {}\n{}", short_time(now()), zone_at(now()), message.host,
                           message.text));
} catch (const Error& error) {
  // The message counts as told by now, so it must still go out.
  record_hook_problem(store, message.host, error.what());
}

std::string last_message(const std::string& store, const std::string& workspace) {
  return whole_or_nothing(last_message_path(store, workspace));
}

AddedTokens added_tokens(const std::string& store, const AddedTokensFilter& filter) {
  const std::string lines = whole_or_nothing(store + "/hooks/added.log");
  const std::string workspace = fmt::format("{:x}", hash_text(filter.workspace));
  AddedTokens tokens;
  for (const std::string_view line : split(lines, '\n')) {
    const std::vector<std::string_view> fields = split(line, ' ');
    if (fields.size() < 4) continue;
    const Time time = parse_integer(fields[0]).value_or(0);
    if (time >= filter.since && (filter.until == 0 || time < filter.until) &&
        (filter.host.empty() || fields[1] == filter.host) &&
        (filter.workspace.empty() || fields[2] == workspace)) {
      tokens.in_all += parse_integer(fields[3]).value_or(0);
      if (fields.size() > 4) tokens.of_recall += parse_integer(fields[4]).value_or(0);
    }
  }
  return tokens;
}

void record_hook_problem(const std::string& store, std::string_view host,
                         std::string_view problem) noexcept try {
  make_private_folder(store);
  make_private_folder(store + "/hooks");
  const std::string path = store + "/hooks/problems.log";
  std::optional<File> file = take_lock(path, Stop().within(record_patience_ms));
  if (!file) return;
  // Keep the newer half.
  if (file->stamp().size > max_problem_log_bytes) {
    const std::string old = whole_or_nothing(path);
    file->replace(std::string_view(old).substr(old.find('\n', old.size() / 2) + 1));
  }
  std::string line =
      valid_utf8(fmt::format("{} {} {}: {}", short_time(now()), zone_at(now()), host, problem));
  redact::Redactor().apply(line);
  file->append(one_line(line, 400) + "\n");
} catch (const std::exception&) {
  return;
}

std::vector<std::string> latest_hook_problems(const std::string& store) {
  const std::string log = whole_or_nothing(store + "/hooks/problems.log");
  std::vector<std::string> problems;
  for (std::vector<std::string_view> lines = split(log, '\n');
       !lines.empty() && problems.size() < problems_shown; lines.pop_back()) {
    if (!lines.back().empty()) problems.emplace_back(lines.back());
  }
  return problems;
}

void drop_old_hook_state(const std::string& store) {
  for (const char* name : {"/hooks/sessions", "/cache/guard"}) {
    list_folder(store + name, [&](const FolderEntry& entry) {
      const std::optional<FileStamp> stamp = entry.stamp();
      if (stamp && now() - stamp->modified_ns / ns_a_ms > hook_state_life_ms)
        remove_tree(fmt::format("{}{}/{}", store, name, entry.name));
    });
  }
}

}  // namespace annals::agent
