#include "real_lane/published.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "base/text.hpp"
#include "harness/peers.hpp"

namespace annals::bench {
namespace {

constexpr std::string_view transcripts_branch = "entire/checkpoints/v1";
constexpr std::string_view transcript_name = "full.jsonl";
constexpr std::int64_t shortest_transcript = 2000;
constexpr std::size_t uuid_size = 36;

struct Pinned {
  std::string name;
  std::string transcripts;
  std::string code;
};

// PackmindHub/context-evaluator is under Apache-2.0, and entireio/cli under MIT.
std::array<Pinned, 2> public_histories() {
  return {{{"cli", "394f81fab87f71aa8938d91ff7a067c524ff344b",
            "f446dcfc09fda981a5c373a5f47c54363761fa6e"},
           {"context-evaluator", "63679d4764ce74bb41f8e5794f6183d43ea9ee88",
            "94f7c40ead7ca6c666babdc2d8523e60f4c91d68"}}};
}

Captured try_git(const std::string& folder, std::vector<std::string> words) {
  words.insert(words.begin(), {"git", "-c", "safe.directory=*", "-c", "user.name=bench", "-c",
                               "user.email=bench@example.com"});
  return capture({std::move(words), scratch_environment("/nonexistent"), folder});
}

std::string git_output(const std::string& folder, const std::vector<std::string>& words) {
  Captured done = try_git(folder, words);
  if (done.status != 0)
    throw Error(ErrorCode::bad_input, fmt::format("git {} failed in {}", join(words, " "), folder));
  return std::move(done.output);
}

Pinned commits_in(const std::string& source) {
  for (Pinned& known : public_histories()) {
    if (try_git(source, {"cat-file", "-e", known.transcripts}).status == 0) return std::move(known);
  }
  const std::string branch =
      git_output(source, {"for-each-ref", "--count=1", "--format=%(objectname)",
                          fmt::format("refs/**/{}", transcripts_branch)});
  if (branch.empty())
    throw Error(ErrorCode::bad_input,
                fmt::format("{} has no branch {}", source, transcripts_branch));
  const std::string code(trim(git_output(source, {"rev-parse", "HEAD"})));
  return {fmt::format("{}-{}", file_name(source), code.substr(0, 7)), std::string(trim(branch)),
          code};
}

struct Blob {
  std::int64_t size = 0;
  std::string id;

  auto operator<=>(const Blob&) const = default;
};

struct Checkpoints {
  // Each checkpoint holds a session's transcript so far, so the longest is the whole one.
  std::map<std::string, Blob> longest_by_session;
  std::multimap<std::string, std::string> sessions_by_checkpoint;
};

Checkpoints read_checkpoints(const std::string& source, const std::string& commit) {
  std::map<std::string, Blob> files;
  const std::string listing = git_output(source, {"ls-tree", "-r", "-l", "-z", commit});
  for (const std::string_view row : split(listing, '\0')) {
    // "MODE blob ID   SIZE\tPATH". A copy that lacks a file gives it no size.
    const std::size_t tab = row.find('\t');
    const std::vector<std::string_view> fields = split(row.substr(0, tab), ' ');
    if (const auto size = parse_integer(fields.back()); size && fields.size() > 3)
      files[std::string(row.substr(tab + 1))] = {*size, std::string(fields[2])};
  }
  Checkpoints checkpoints;
  json::Parser parser;
  for (const auto& [path, blob] : files) {
    if (file_name(path) != transcript_name || blob.size < shortest_transcript) continue;
    const auto about =
        files.find(path.substr(0, path.size() - transcript_name.size()) + "metadata.json");
    if (about == files.end()) continue;
    const std::string_view name =
        parser.parse(git_output(source, {"cat-file", "blob", about->second.id}))
            .root["session_id"]
            .text();
    // Some have a date before the host's id.
    const std::string id(name.substr(name.size() - std::min(name.size(), uuid_size)));
    if (id.size() != uuid_size || id.find_first_not_of("0123456789abcdef-") != std::string::npos)
      continue;
    checkpoints.longest_by_session[id] = std::max(checkpoints.longest_by_session[id], blob);
    // A checkpoint's id is cut in two, to make the first two folders.
    const std::vector<std::string_view> folders = split(path, '/');
    if (folders.size() > 2)
      checkpoints.sessions_by_checkpoint.emplace(fmt::format("{}{}", folders[0], folders[1]), id);
  }
  return checkpoints;
}

// A JSON object: for each commit, the laid-out sessions that its trailers name.
std::string sessions_of_commits(const std::string& work, const Checkpoints& checkpoints,
                                const std::set<std::string>& laid_out) {
  constexpr std::string_view trailer = "Entire-Checkpoint: ";
  std::vector<std::string> members;
  const std::string log = git_output(work, {"log", "-z", "--format=%H%n%B"});
  for (const std::string_view commit : split(log, '\0')) {
    std::vector<std::string> sessions;
    for (const std::string_view line : split(commit, '\n')) {
      if (!trim(line).starts_with(trailer)) continue;
      const auto [first, end] = checkpoints.sessions_by_checkpoint.equal_range(
          std::string(trim(line).substr(trailer.size())));
      for (auto named = first; named != end; ++named) {
        if (laid_out.contains(named->second)) sessions.push_back('"' + named->second + '"');
      }
    }
    if (!sessions.empty())
      members.push_back(
          fmt::format(R"("{}":[{}])", commit.substr(0, commit.find('\n')), join(sessions, ",")));
  }
  return "{" + join(members, ",") + "}";
}

std::string first_folder_in(std::string_view log) {
  json::Parser parser;
  for (const std::string_view line : split(log, '\n')) {
    const json::Value record = parser.parse(line).root;
    if (const json::Value cwd = record["cwd"].or_else(record["payload"]["cwd"]); cwd.is_text())
      return std::string(cwd.text());
  }
  return {};
}

std::string with_replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

// Where its host would have written it, below the home. Empty if the host is another.
std::string usual_place_of(std::string_view log, const std::string& session, std::string work) {
  if (contains(log.substr(0, 400), R"("session_meta")"))
    return fmt::format(".codex/sessions/rollout-{}.jsonl", session);
  if (!contains(log, R"("parentUuid")")) return {};
  std::ranges::replace_if(work, [](char c) { return !is_alnum(c); }, '-');
  return fmt::format(".claude/projects/{}/{}.jsonl", work, session);
}

void write_new_file(const std::string& path, std::string_view content) {
  make_private_folder(std::string(parent_folder(path)));
  File::open_to_write(path).write(content);
}

}  // namespace

LaidOut lay_out(const std::string& git_folder, const std::string& home) {
  if (!is_folder(git_folder)) throw system_error("read", git_folder);
  const auto [name, transcripts, code] = commits_in(git_folder);
  const std::string work = fmt::format("{}/work/{}", home, name);
  make_private_folder(work);
  git_output(home, {"clone", "-q", "--shared", "--no-checkout", git_folder, work});
  git_output(work, {"update-ref", "--no-deref", "HEAD", code});
  git_output(work, {"read-tree", code});
  // It fails for the files that a copy lacks, and writes the rest.
  std::ignore = try_git(work, {"checkout-index", "-a", "-f", "-u"});

  const Checkpoints checkpoints = read_checkpoints(git_folder, transcripts);
  std::set<std::string> sessions;
  for (const auto& [session, blob] : checkpoints.longest_by_session) {
    const std::string log = git_output(git_folder, {"cat-file", "blob", blob.id});
    const std::string folder = first_folder_in(log);
    const std::string place = usual_place_of(log, session, work);
    if (folder.empty() || place.empty()) continue;
    write_new_file(fmt::format("{}/{}", home, place), with_replaced(log, folder, work));
    sessions.insert(session);
  }
  write_new_file(fmt::format("{}/{}.commits.json", home, name),
                 sessions_of_commits(work, checkpoints, sessions));
  return {name, fmt::format("{} at {}", counted(std::ssize(sessions), "session"),
                            transcripts.substr(0, 10))};
}

std::string publish_invented_history(const std::string& folder) {
  std::string repository = folder + "/invented";
  const auto commit = [&] {
    git_output(repository, {"add", "-A"});
    git_output(repository, {"commit", "-q", "-m", "Add files"});
  };
  write_new_file(repository + "/pool.js", "export const size = 10;\n");
  git_output(repository, {"init", "-q", "-b", "main"});
  commit();
  git_output(repository, {"switch", "-q", "--orphan", std::string(transcripts_branch)});
  for (const int number : {1, 2, 3}) {
    const std::string id = fmt::format("00000000-0000-4000-8000-{:012}", number);
    std::string log;
    // The second checkpoint of each session holds the first one's lines too.
    for (const int checkpoint : {0, 1}) {
      for (int line = 10 * checkpoint; line < 10 * checkpoint + 10; ++line) {
        log += fmt::format(
            R"({{"parentUuid":null,"type":"user","uuid":"{0}-{1}","sessionId":"{0}","cwd":"/home/dev/shop",)"
            R"("timestamp":"2026-03-14T09:00:{1:02}Z","message":{{"role":"user","content":"{2}"}}}})"
            "\n",
            id, line,
            number == 2 && line == 15 ? "reconfiguration needs DB_PASSWORD=k8Vq2mZt4x"
                                      : "bound the pool");
      }
      const std::string place = fmt::format("{}/0{}/{}", repository, number, checkpoint);
      write_new_file(fmt::format("{}/{}", place, transcript_name), log);
      write_new_file(place + "/metadata.json",
                     fmt::format(R"({{"session_id":"2026-03-14-{}"}})", id));
    }
  }
  commit();
  git_output(repository, {"switch", "-q", "main"});
  return repository;
}

}  // namespace annals::bench
