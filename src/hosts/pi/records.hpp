// pi's log: a header, then a tree of entries. Version 1 has no entry ids and gets them when it is
// migrated, so an entry is known by its time, within the family of forks that may copy it.
#pragma once

#include <memory>
#include <string>

#include "hosts/common/jsonl.hpp"

namespace annals::hosts::pi {

[[nodiscard]] std::unique_ptr<RecordParser> record_parser(const std::string& path);

}  // namespace annals::hosts::pi
