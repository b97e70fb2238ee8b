// A fork copies lines under new uuids, and a side question may copy them under new request ids.
// Events are known by those ids, so this finds the ones that the lines had at first.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "base/hash.hpp"
#include "base/json.hpp"
#include "base/time.hpp"

namespace annals::hosts::claude {

// Valid while the line and the Copies are.
struct LineIds {
  std::string_view uuid;
  std::string_view request;
  std::string_view forked_from;  // The session, if the line is a fork's copy.
};

// Other logs are read only once a line turns out to need them.
class Copies {
 public:
  Copies(std::string log, Time created) : log_(std::move(log)), created_(created) {}

  // The line's own, if it is no copy or if the log that it came from is gone.
  [[nodiscard]] LineIds first_ids_of(json::Value line);

 private:
  [[nodiscard]] std::string_view first_uuid(std::string_view session, std::string_view uuid);
  void index_parent(std::string_view session);

  struct Source {
    std::string session;
    std::string uuid;
  };
  struct StoredIds {
    std::string uuid;
    std::string request;
  };
  using Sources = std::unordered_map<std::string, Source>;  // By the uuid of the copy.

  std::string log_;
  Time created_;
  std::unordered_map<std::string, Sources> forks_;             // By session.
  std::optional<std::unordered_map<Hash, StoredIds>> parent_;  // By content.
};

}  // namespace annals::hosts::claude
