#include "profile/loading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <span>
#include <unordered_map>

#include "base/error.hpp"
#include "base/git/repository.hpp"
#include "base/text.hpp"
#include "guard/loop_detector.hpp"
#include "history/redaction.hpp"
#include "history/store/block_table.hpp"
#include "history/store/transcript.hpp"
#include "hosts/discover.hpp"

namespace annals::profile {
namespace {

constexpr std::size_t max_subagents = 10'000;

constexpr std::size_t abridged_characters = 200;

bool ends_in_loop(guard::LoopDetector& watch, const Event& event) {
  const std::optional<std::size_t> answered = watch.add(event);
  return watch.stall({}) || (answered && watch.loop_at(*answered, {}));
}

// A loop that the person has answered since is not why the run ended.
std::span<const Event> since_last_prompt(const Run& run) {
  const auto prompt =
      std::ranges::find(run.events | std::views::reverse, EventKind::prompt, &Event::kind);
  return {prompt == run.events.rend() ? run.events.begin() : prompt.base() - 1, run.events.end()};
}

bool has_loop(const Run& run) {
  guard::LoopDetector watch;
  return std::ranges::any_of(since_last_prompt(run),
                             [&](const Event& event) { return ends_in_loop(watch, event); });
}

// The run's texts are abridged, so its last events are read again.
bool has_stored_loop(history::Store& store, const history::Session& session, const Run& run) {
  const std::span earlier =
      std::span(run.events).first(run.events.size() - since_last_prompt(run).size());
  const std::int64_t first_seq = run.events_before + 1 + std::ssize(earlier) -
                                 std::ranges::count(earlier, EventKind::model_call, &Event::kind);
  guard::LoopDetector watch;
  bool is_found = false;
  const auto take = [&](std::int64_t seq, const history::Entry& entry) {
    // The session may have grown since the run was loaded.
    if (entry.is_numbered() && seq > session.events) return false;
    is_found = !entry.is_inherited && ends_in_loop(watch, entry.event);
    return !is_found;
  };
  const db::Transaction snapshot = store.db().snapshot();
  history::for_each_entry(store, session, take, first_seq);
  return is_found;
}

// A run's profile reads only how calls and failures begin, and the lines of a patch.
void abridge(Event& event) {
  const bool is_read_whole = event.kind == EventKind::prompt || event.kind == EventKind::notice ||
                             event.kind == EventKind::model_call ||
                             std::ranges::any_of(event.edits, &FileEdit::is_hunk);
  if (is_read_whole) return;
  const bool is_call = event.kind == EventKind::tool_call;
  const bool is_read = event.failed || (is_call && event.command.empty());
  std::string(first_characters(trim(event.text), is_read ? abridged_characters : 0))
      .swap(event.text);
  // It only pairs a call with its result, and fifteen characters need no allocation.
  fmt::format("{:x}", hash_text(event.call_id) >> 4).swap(event.call_id);
  std::vector<std::string>().swap(event.files_read);
  std::string().swap(event.unsearched_text);
  std::vector<Argument>().swap(event.arguments);
  std::vector<FileEdit>().swap(event.edits);
}

// Marks are large, and most model calls have the same as another.
void share_marks(std::span<Event> events) {
  std::vector<const Event*> distinct;
  for (Event& event : events) {
    if (event.kind != EventKind::model_call) continue;
    const auto same = std::ranges::find(distinct, event.marks, &Event::marks);
    if (same == distinct.end()) {
      distinct.push_back(&event);
    } else {
      event.marks.share((*same)->marks);
    }
  }
}

// Of the project that holds the folder. Empty for a path from another kind of system.
std::string root_of(const std::string& folder) {
  if (!folder.starts_with('/')) return {};
  const std::optional<Repository> repository = find_repository(folder);
  return repository ? repository->root : folder;
}

// Merges what a log says twice, as an import does.
class Collector {
 public:
  void read(const std::string& path, const hosts::Host& host, std::vector<std::string>& problems) {
    const std::unique_ptr<hosts::Reader> reader = host.open(path, {});
    for (bool is_last = false; !is_last;) {
      hosts::Batch batch = reader->next();
      is_last = batch.is_last;
      for (const hosts::Problem& problem : batch.problems)
        problems.push_back(fmt::format("{}:{}: {}", path, problem.line, problem.reason));
      for (hosts::SessionEvents& part : batch.sessions) add(part);
    }
  }

  [[nodiscard]] std::map<std::string, Run>& runs() { return runs_; }

 private:
  void add(hosts::SessionEvents& part) {
    Run& run = runs_.try_emplace(part.session.id, Run{part.session}).first->second;
    if (run.session.cwd.empty()) run.session.cwd = part.session.cwd;
    if (run.session.agent_type.empty()) run.session.agent_type = part.session.agent_type;
    for (Event& event : part.events) {
      const auto [place, is_new] = places_.try_emplace(event.key, &run, run.events.size());
      if (is_new) {
        run.events.push_back(std::move(event));
        continue;
      }
      Event& old = place->second.first->events[place->second.second];
      if (event.kind == EventKind::model_call && event.tokens.total() > old.tokens.total())
        old.tokens = event.tokens;
      if (event.kind != EventKind::model_call && event.revisable) old = std::move(event);
    }
  }

  std::map<std::string, Run> runs_;
  std::unordered_map<Hash, std::pair<Run*, std::size_t>> places_;
};

}  // namespace

// Blocks are unpacked in parallel, each into its own range.
Run own_events(history::Store& store, const history::Session& session, Texts texts) {
  const std::vector<history::BlockHeader> blocks = history::blocks_of(store, session.id);
  std::vector<history::BlockId> ids;
  std::vector<std::size_t> starts{0};
  for (const history::BlockHeader& block : blocks) {
    ids.push_back(block.id);
    starts.push_back(starts.back() + block.size());
  }
  Run run{session.info, std::vector<Event>(starts.back())};
  run.whole_sizes.resize(starts.back());
  std::vector<std::uint8_t> is_own(starts.back());  // Not vector<bool>: threads write to it.
  history::visit_blocks(
      store, ids, {},
      [&](std::size_t index, const history::UnpackedBlock& block, std::size_t /*thread*/) {
        std::vector<history::Entry> entries = block.entries();
        if (entries.size() != starts[index + 1] - starts[index])
          throw Error(ErrorCode::damaged, "a block does not hold what its header lists");
        std::size_t at = starts[index];
        for (history::Entry& entry : entries) {
          is_own[at] = entry.is_replay || entry.is_inherited ? 0 : 1;
          run.whole_sizes[at] = static_cast<std::uint32_t>(entry.event.text.size());
          if (texts == Texts::abridged) abridge(entry.event);
          run.events[at++] = std::move(entry.event);
        }
        share_marks(std::span(run.events).subspan(starts[index], entries.size()));
        return true;
      });
  std::size_t kept = 0;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    for (std::size_t at = starts[index]; at < starts[index + 1]; ++at) {
      if (is_own[at] == 0) continue;
      if (kept == 0) run.events_before = blocks[index].seq_at(at - starts[index]) - 1;
      if (kept != at) run.events[kept] = std::move(run.events[at]);
      run.whole_sizes[kept++] = run.whole_sizes[at];
    }
  }
  run.events.resize(kept);
  run.whole_sizes.resize(texts == Texts::abridged ? kept : 0);
  return run;
}

Run stored_run(history::Store& store, const history::Session& session,
               const history::Scope& scope) {
  Run run = own_events(store, session, Texts::abridged);
  std::vector<std::string> parents{session.info.id};
  for (std::size_t at = 0; at < std::min(parents.size(), max_subagents); ++at) {
    for (const history::SessionId id : history::subagent_ids(store, parents[at])) {
      const history::Session child = history::load_session(store, id);
      if (std::ranges::find(parents, child.info.id) != parents.end()) continue;
      if (!scope.holds(child.workspace)) continue;
      parents.push_back(child.info.id);
      run.subagents.push_back(own_events(store, child, Texts::abridged));
    }
  }
  run.has_loop = [&store, session](const Run& loaded) {
    return has_stored_loop(store, session, loaded);
  };
  return run;
}

Run logged_run(const std::string& path, const Config& config, std::vector<std::string>& problems) {
  hosts::Discovery found;
  hosts::discover_path(path, found);
  if (!found.errors.empty()) throw Error(ErrorCode::io, found.errors.front());
  // Subagents' logs lie in a folder that is named after their parent's.
  if (const std::string folder = path.substr(0, path.rfind('.')) + "/subagents";
      !is_folder(path) && is_folder(folder))
    hosts::discover_path(folder, found);
  Collector collector;
  for (const hosts::Source& source : found.sources) {
    if (const hosts::Host* host = hosts::detect_host(source.path))
      collector.read(source.path, *host, problems);
  }
  std::vector<Run> runs;
  for (auto& [id, run] : collector.runs()) {
    std::vector<std::string> faults;
    const redact::Redactor redactor =
        history::valid_rules_for(config, root_of(run.session.cwd), faults);
    history::redact_fields(redactor, run.session);
    for (Event& event : run.events) history::redact_fields(redactor, event);
    if (!run.events.empty()) runs.push_back(std::move(run));
  }
  // An agent that died at its start leaves an empty log.
  if (runs.empty() && found.sources.size() == 1 && found.sources.front().stamp.size == 0)
    return {{.id = path}};
  if (runs.empty())
    throw Error(ErrorCode::bad_input, path + " holds no run that Annals can read",
                "it must be an agent's log, in UTF-8");
  const auto subagents =
      std::ranges::stable_partition(runs, [](const Run& run) { return !run.session.is_subagent; });
  if (subagents.begin() - runs.begin() > 1) {
    throw Error(
        ErrorCode::bad_input,
        fmt::format("{} holds {} runs", path, subagents.begin() - runs.begin()),
        fmt::format("annals index {}, and name one of annals sessions", shell_quoted(path)));
  }
  Run run = std::move(runs.front());
  std::move(runs.begin() + 1, runs.end(), std::back_inserter(run.subagents));
  run.has_loop = has_loop;
  return run;
}

}  // namespace annals::profile
