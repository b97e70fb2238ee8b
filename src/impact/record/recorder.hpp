// Makes a record from a run's observations, and from what still holds of the last record.
#pragma once

#include <map>
#include <set>

#include "impact/core/outline.hpp"
#include "impact/record/observation.hpp"
#include "impact/record/record.hpp"

namespace annals::impact {

class Recorder {
 public:
  // Notes the files' versions, so make it before the tests run. `earlier` may be null.
  Recorder(const Tree& tree, const Record* earlier);

  void add(const Observation& observation);
  // `vouched` names the tests whose earlier entries hold, unless they are in `failed` or ran again.
  [[nodiscard]] Record finish(const std::vector<std::string>& vouched,
                              const std::vector<std::string>& failed);

 private:
  struct Draft {
    std::set<std::uint32_t> units;
    bool imports_unseen = false;
    bool is_complete = true;
  };
  struct Source {
    bool is_as_noted = false;  // Otherwise it was edited during the run.
    Outline outline;           // Empty if it has none.
    std::vector<std::size_t> line_ends;
  };

  [[nodiscard]] const Source& source_of(FileId file);
  [[nodiscard]] std::uint32_t place_of(RecordedUnit unit);
  void add_code(FileId file, const CodeSeen& code, Draft& draft);
  void add_read(const std::string& path, Draft& draft);
  void add_packages(const Observation& observation, Draft& draft);
  void carry_over(const Usage& usage, Draft& draft);
  [[nodiscard]] bool still_holds(const RecordedUnit& unit);

  const Tree* tree_;
  const Record* earlier_;
  Record record_;
  std::vector<FileId> manifests_;
  std::map<FileId, Source> sources_;
  std::map<std::tuple<Hash, Use, std::string>, std::uint32_t> places_;
  std::map<std::string, Draft> tests_;
  std::map<std::string, Draft> modules_;
};

}  // namespace annals::impact
