#include "answers/blame/edit_log.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "history/index/edit_terms.hpp"
#include "history/index/word_index.hpp"
#include "hosts/flat_calls.hpp"
#include "shell/invocation.hpp"

namespace annals::answers {
namespace {

// A line that more calls wrote is boilerplate, and says nothing of where a file came from.
constexpr std::size_t max_writers_of_a_telling_line = 32;
constexpr std::size_t least_bytes_in_common = 16;
constexpr std::int64_t entries_looked_back = 60;
constexpr std::size_t max_calls_found_by_lines = 200;

// Whether the result, if it is in the same block, says that the call did not take place. A line
// whose later command failed has still written its file.
bool was_refused(const std::vector<history::Entry>& block, std::size_t slot) {
  const Event& call = block[slot].event;
  for (const history::Entry& entry : std::span(block).subspan(slot)) {
    const Event& result = entry.event;
    if (result.kind == EventKind::tool_result && result.call_id == call.call_id)
      return result.failed && (!result.files_edited.empty() || !result.exit_code ||
                               ends_with_a_change(call.command));
  }
  return false;
}

// Read tools put "  12→", "12\t", "12: " or "12 | " before each line.
std::string without_line_numbers(std::string_view shown) {
  std::string text;
  for (std::string_view line : split(shown, '\n')) {
    const std::size_t digits = std::min(line.find_first_not_of(' '), line.size());
    const std::size_t end = std::min(line.find_first_not_of("0123456789", digits), line.size());
    for (const std::string_view mark : {"→", "\t", ": ", " | ", "| "}) {
      if (end == digits || !line.substr(end).starts_with(mark)) continue;
      line.remove_prefix(end + mark.size());
      break;
    }
    text.append(line).push_back('\n');
  }
  return text;
}

bool prints_file(const std::string& command, std::string_view path) {
  if (!contains(command, file_name(path))) return false;
  return std::ranges::any_of(shell::invocations(command), [&](const shell::Invocation& invocation) {
    return is_one_of(invocation.program, {"cat", "bat", "nl", "head", "tail", "sed"}) &&
           std::ranges::any_of(invocation.arguments, [&](const std::string& word) {
             return ("/" + word).ends_with("/" + std::string(path)) ||
                    ("/" + std::string(path)).ends_with("/" + word);
           });
  });
}

// What the last few commands printed of the edit's file. Some agents have no other way to read.
std::string text_printed_before(history::Transcript& transcript, const LoggedEdit& edit) {
  std::map<std::string, std::string> outputs;  // By call.
  std::string printed;
  for (std::int64_t at = edit.place.position - 1;
       at >= std::max<std::int64_t>(0, edit.place.position - entries_looked_back); --at) {
    const Event& event = transcript.at(at).event;
    if (event.kind == EventKind::tool_result) outputs[event.call_id] = event.text;
    if (event.kind == EventKind::tool_call && prints_file(event.command, edit.change.path))
      printed.insert(0, outputs[event.call_id] + "\n");
  }
  return printed;
}

}  // namespace

bool is_in_project(std::string_view path) {
  return !path.empty() && !starts_with_one_of(path, {"/", "~"});
}

const history::Session& EditLog::session(history::SessionId id) {
  if (!sessions_.contains(id)) sessions_[id] = history::load_session(*store_, id);
  return sessions_.at(id);
}

bool EditLog::is_in_scope(const history::Session& session) const {
  return project_.scope.holds(session.workspace);
}

EditLog::Entries EditLog::listed_under(const std::vector<history::Term>& terms) {
  Entries entries;
  for (const history::Posting& posting : history::postings_of_any(*store_, terms))
    entries.push_back(posting.entry);
  return entries;
}

// By session, the most recently active first, and then in order.
std::vector<history::BlockHeader> EditLog::blocks_with(const Entries& entries, bool in_scope) {
  std::vector<history::BlockId> ids;
  std::ranges::transform(entries, std::back_inserter(ids), history::block_of);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  std::vector<history::BlockHeader> blocks = history::find_blocks(*store_, ids);
  std::erase_if(blocks, [&](const history::BlockHeader& block) {
    return is_in_scope(session(block.session)) != in_scope;
  });
  std::ranges::sort(blocks, {}, [&](const history::BlockHeader& block) {
    return std::tuple(-session(block.session).ended, block.session, block.first_position);
  });
  return blocks;
}

std::vector<EditLog::Found> EditLog::load(const std::vector<history::BlockHeader>& blocks,
                                          const Entries& entries) {
  std::vector<history::BlockId> ids;
  std::ranges::transform(blocks, std::back_inserter(ids), &history::BlockHeader::id);
  std::vector<std::vector<Found>> by_block(blocks.size());
  const auto visit = [&](std::size_t index, const history::UnpackedBlock& block,
                         std::size_t /*thread*/) {
    const history::BlockHeader& header = blocks[index];
    std::vector<history::Entry> all = block.entries();
    for (const history::EntryId id :
         std::ranges::equal_range(entries, header.id, {}, history::block_of)) {
      const std::size_t slot = history::slot_of(id);
      if (slot >= all.size()) continue;
      const bool is_refused = was_refused(all, slot);
      by_block[index].push_back(
          {.place = {header.session, header.first_position + static_cast<std::int64_t>(slot)},
           .seq = header.seq_at(slot),
           .event = std::move(all[slot].event),
           .was_refused = is_refused});
    }
    return true;
  };
  history::visit_blocks(*store_, ids, {}, visit);
  std::vector<Found> found;
  for (std::vector<Found>& some : by_block) std::ranges::move(some, std::back_inserter(found));
  return found;
}

std::string EditLog::path_from_top(const std::string& logged, const history::Session& by) {
  if (logged.empty() || logged.starts_with('~')) return logged;
  if (is_in_scope(by)) return names_.of(logged, by);
  return names_.of((std::filesystem::path(by.info.cwd) / logged).string(),
                   {.info = {.cwd = project_.root}, .root = project_.root});
}

void EditLog::add_edits(std::vector<Found> found, const Filter& is_wanted, LoggedEdits& edits) {
  using Call = std::pair<history::SessionId, std::string>;
  std::set<Call> calls;
  std::set<Call> refused;
  for (const Found& one : found) {
    const Call call(one.place.session, one.event.call_id);
    if (one.event.kind != EventKind::tool_result) calls.insert(call);
    if (one.was_refused && !call.second.empty()) refused.insert(call);
  }
  for (Found& one : found) {
    const Call call(one.place.session, one.event.call_id);
    if (refused.contains(call)) continue;
    const history::Session& by = session(one.place.session);
    hosts::recover_structure(by.info.host, one.event);
    std::vector<FileChange> changes = changes_of(one.event);
    // Some hosts name the files only in the result.
    if (one.event.kind == EventKind::tool_result && !calls.contains(call)) {
      for (const std::string& path : one.event.files_edited) changes.push_back({.path = path});
    }
    for (FileChange& change : changes) {
      change.path = path_from_top(change.path, by);
      change.moved_to = path_from_top(change.moved_to, by);
      if (is_wanted(change))
        edits.push_back({.place = one.place,
                         .seq = one.seq,
                         .time = one.event.time,
                         .change = std::move(change),
                         .model = one.event.model});
    }
  }
}

LoggedEdits EditLog::of_file(const std::string& path) {
  const auto is_of_it = [&](const FileChange& change) {
    return change.path == path || change.moved_to == path;
  };
  LoggedEdits edits;
  Entries entries = listed_under(history::terms_for_edits(path));
  add_edits(load(blocks_with(entries, true), entries), is_of_it, edits);
  if (!project_.looks_elsewhere || project_.scope.is_everything) return edits;
  // From elsewhere, the path must lead through the project's folder.
  if (!contains(path, "/"))
    entries = listed_under({history::terms_for_edits(project_.top + "/" + path).front()});
  add_edits(load(blocks_with(entries, false), entries), is_of_it, edits);
  return edits;
}

LoggedEdits EditLog::of_files_ending_in(const std::string& tail) {
  const Entries entries = listed_under(history::terms_for_edits(tail));
  LoggedEdits edits;
  add_edits(
      load(blocks_with(entries, true), entries),
      [&](const FileChange& change) { return ("/" + change.path).ends_with("/" + tail); }, edits);
  return edits;
}

LoggedEdits EditLog::under_folder(const std::string& folder, std::size_t max_sessions) {
  const auto is_under_it = [&](const FileChange& change) {
    return folder.empty() ? is_in_project(change.path) : change.path.starts_with(folder + "/");
  };
  const Entries entries =
      listed_under({history::term_for_edits_under(folder), history::term_for_edits_under(".")});
  const std::vector<history::BlockHeader> blocks = blocks_with(entries, true);
  LoggedEdits edits;
  std::size_t sessions = 0;
  for (auto first = blocks.begin(); first != blocks.end() && sessions < max_sessions;) {
    const auto end = std::find_if(first, blocks.end(), [&](const history::BlockHeader& block) {
      return block.session != first->session;
    });
    const std::size_t before = edits.size();
    add_edits(load({first, end}, entries), is_under_it, edits);
    sessions += edits.size() > before ? 1 : 0;
    first = end;
  }
  return edits;
}

LoggedEdits EditLog::before(history::Place end) {
  const Entries entries = listed_under({history::term_for_edits_under("")});
  LoggedEdits edits;
  add_edits(
      load(history::blocks_of(*store_, end.session), entries),
      [](const FileChange& change) { return is_in_project(change.path); }, edits);
  std::erase_if(edits, [&](const LoggedEdit& edit) { return edit.place.position >= end.position; });
  return edits;
}

LoggedEdits EditLog::writing(const std::vector<std::string_view>& lines) {
  std::map<history::Term, std::size_t> bytes_by_term;
  for (const std::string_view line : lines) {
    if (const auto term = history::term_for_line(line)) bytes_by_term[*term] = line.size();
  }
  std::vector<history::Term> terms;
  terms.reserve(bytes_by_term.size());
  for (const auto& [term, bytes] : bytes_by_term) terms.push_back(term);
  std::map<history::EntryId, std::size_t> bytes_in_common;
  auto term = terms.begin();
  for (const std::vector<history::Posting>& writers : history::postings_of_each(*store_, terms)) {
    const std::size_t bytes = bytes_by_term[*term++];
    if (writers.size() > max_writers_of_a_telling_line) continue;
    for (const history::Posting& writer : writers) bytes_in_common[writer.entry] += bytes;
  }
  Entries entries;
  for (const auto& [entry, bytes] : bytes_in_common) {
    if (bytes >= least_bytes_in_common) entries.push_back(entry);
  }
  std::ranges::sort(entries, std::greater(), [&](auto entry) { return bytes_in_common[entry]; });
  entries.resize(std::min(entries.size(), max_calls_found_by_lines));
  std::ranges::sort(entries);

  LoggedEdits edits;
  add_edits(
      load(blocks_with(entries, true), entries), [](const FileChange&) { return true; }, edits);
  if (project_.looks_elsewhere) {
    const auto is_ours = [](const FileChange& change) { return is_in_project(change.path); };
    add_edits(load(blocks_with(entries, false), entries), is_ours, edits);
  }
  return edits;
}

std::string EditLog::text_read_before(const LoggedEdit& edit,
                                      const std::vector<history::Findings>& reads) {
  const auto own = std::ranges::find(reads, edit.place.session, &history::Findings::session);
  history::Transcript transcript(*store_, edit.place.session);
  if (own == reads.end()) return text_printed_before(transcript, edit);
  const auto is_the_file = [&](const std::string& logged) {
    return path_from_top(logged, session(own->session)) == edit.change.path;
  };
  for (auto read = std::ranges::lower_bound(own->positions, edit.place.position);
       read != own->positions.begin();) {
    const Event& result = transcript.at(*--read).event;
    if (!result.failed && std::ranges::any_of(result.files_read, is_the_file)) return result.text;
  }
  return text_printed_before(transcript, edit);
}

void EditLog::fill_in_overwritten_text(LoggedEdits& edits) {
  std::map<std::string, std::vector<history::Findings>> reads;  // By path.
  for (LoggedEdit& edit : edits) {
    FileChange& change = edit.change;
    if (change.kind != FileChange::Kind::write || !change.before.empty() || change.path.empty())
      continue;
    if (!reads.contains(change.path))
      reads[change.path] = history::find_entries(*store_, history::Scope::everything(),
                                                 {{history::term_for_reads(change.path)}});
    change.before = without_line_numbers(text_read_before(edit, reads[change.path]));
  }
}

}  // namespace annals::answers
