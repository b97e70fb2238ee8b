// Finds the changes that sessions made to a project's files.
#pragma once

#include <functional>
#include <map>

#include "answers/file_names.hpp"
#include "events/changes.hpp"
#include "history/index/segments.hpp"
#include "history/store/transcript.hpp"

namespace annals::answers {

struct Project {
  history::Scope scope;
  std::string root;  // Its main working tree.
  std::string top;   // The working tree that is asked about.
  // Whether sessions of other workspaces count, where they changed this one's files.
  bool looks_elsewhere = false;
};

// Whether a path as EditLog gives it is known, and lies in the project.
[[nodiscard]] bool is_in_project(std::string_view path);

// A change that was not refused or reported as failed.
struct LoggedEdit {
  history::Place place;
  std::int64_t seq = 0;
  Time time = 0;
  // Its paths are from the top of the worktree, or absolute if they lie outside.
  FileChange change;
  std::string model;  // Only where the event itself names it.

  // The order in which edits were made.
  [[nodiscard]] bool is_before(const LoggedEdit& other) const {
    return std::tie(time, place.session, place.position) <
           std::tie(other.time, other.place.session, other.place.position);
  }
};

using LoggedEdits = std::vector<LoggedEdit>;

// Use it in a snapshot. Paths are from the top of the worktree, and edits come in no order.
class EditLog {
 public:
  EditLog(history::Store& store, Project project) : store_(&store), project_(std::move(project)) {}

  // With moves to that path.
  [[nodiscard]] LoggedEdits of_file(const std::string& path);
  // Of any file whose path ends in these whole names.
  [[nodiscard]] LoggedEdits of_files_ending_in(const std::string& tail);
  // Of the latest sessions that have any. An empty folder is the top.
  [[nodiscard]] LoggedEdits under_folder(const std::string& folder, std::size_t max_sessions);
  // Of one session, up to that place.
  [[nodiscard]] LoggedEdits before(history::Place end);
  // Of the calls that wrote most of these squeezed lines, to whichever file.
  [[nodiscard]] LoggedEdits writing(const std::vector<std::string_view>& lines);

  // Gives each write of a whole file the text that its session last saw there.
  void fill_in_overwritten_text(LoggedEdits& edits);

  [[nodiscard]] const history::Session& session(history::SessionId id);
  [[nodiscard]] bool is_in_scope(const history::Session& session) const;
  [[nodiscard]] history::Store& store() { return *store_; }
  [[nodiscard]] const Project& project() const { return project_; }

 private:
  using Entries = std::vector<history::EntryId>;  // Rising.
  using Filter = std::function<bool(const FileChange&)>;

  struct Found {
    history::Place place;
    std::int64_t seq = 0;
    Event event;
    bool was_refused = false;
  };

  [[nodiscard]] Entries listed_under(const std::vector<history::Term>& terms);
  [[nodiscard]] std::vector<history::BlockHeader> blocks_with(const Entries& entries,
                                                              bool in_scope);
  [[nodiscard]] std::vector<Found> load(const std::vector<history::BlockHeader>& blocks,
                                        const Entries& entries);
  void add_edits(std::vector<Found> found, const Filter& is_wanted, LoggedEdits& edits);
  [[nodiscard]] std::string path_from_top(const std::string& logged, const history::Session& by);
  [[nodiscard]] std::string text_read_before(const LoggedEdit& edit,
                                             const std::vector<history::Findings>& reads);

  history::Store* store_;
  Project project_;
  std::map<history::SessionId, history::Session> sessions_;
  FileNames names_;
};

}  // namespace annals::answers
