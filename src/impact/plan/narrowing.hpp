// Selects by the functions that changed, where a record can vouch for the rest.
#pragma once

#include "impact/plan/selector.hpp"
#include "impact/record/record.hpp"

namespace annals::impact {

// Its lists are sorted.
struct Narrowed {
  Selection selection;
  std::vector<std::string> vouched;  // Tests that use nothing which differs from the record.
  std::vector<FileId> observed;      // Changed files that recorded tests use.
  std::vector<Warning> remarks;
};

// A test leaves `unnarrowed` only if it is in the record, and uses nothing that is in `changes` or
// that has changed since it was recorded. The record may also add a test that the source hides.
[[nodiscard]] Narrowed narrow_by_record(const Record& record, Selector& selector,
                                        const ImpactSettings& settings,
                                        const std::vector<Change>& changes,
                                        const Selection& unnarrowed);

}  // namespace annals::impact
