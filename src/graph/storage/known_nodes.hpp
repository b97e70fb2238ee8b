// What a load must remember of millions of nodes, in little memory. Private to src/graph.
#pragma once

#include <unordered_map>

#include "graph/schema.hpp"

namespace annals::graph {

// Of one table.
class KnownNodes {
 public:
  // False if the key is taken. Numbers must rise.
  [[nodiscard]] bool add(const Value& key, std::int64_t id, std::size_t type);
  // Its number; zero if there is none.
  [[nodiscard]] std::int64_t find(const Value& key) const;
  [[nodiscard]] TypeSet type_of(std::int64_t id) const { return only(types_[place_in_table(id)]); }

 private:
  struct Slot {
    std::int64_t key = 0;
    std::int64_t id = 0;
  };
  [[nodiscard]] std::size_t slot_for(std::int64_t key) const;

  std::vector<Slot> by_number_ = std::vector<Slot>(1024);  // Open addressing.
  std::size_t numbers_ = 0;
  std::unordered_map<std::string, std::int64_t> by_text_;
  std::vector<std::uint8_t> types_;
};

}  // namespace annals::graph
