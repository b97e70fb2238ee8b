#include "graph/storage/known_nodes.hpp"

#include <utility>

#include "base/hash.hpp"

namespace annals::graph {

std::size_t KnownNodes::slot_for(std::int64_t key) const {
  // Files list keys roughly in order, so neighbours share a cache line.
  const auto bits = static_cast<std::uint64_t>(key);
  for (std::size_t at = hash_number(bits >> 2) * 4 + (bits & 3);; ++at) {
    const Slot& slot = by_number_[at & (by_number_.size() - 1)];
    if (slot.id == 0 || slot.key == key) return at & (by_number_.size() - 1);
  }
}

bool KnownNodes::add(const Value& key, std::int64_t id, std::size_t type) {
  types_.resize(place_in_table(id) + 1, static_cast<std::uint8_t>(type));
  if (const auto* text = std::get_if<std::string>(&key)) return by_text_.emplace(*text, id).second;
  if (++numbers_ > by_number_.size() / 2) {
    for (const Slot& slot : std::exchange(by_number_, std::vector<Slot>(2 * by_number_.size()))) {
      if (slot.id != 0) by_number_[slot_for(slot.key)] = slot;
    }
  }
  Slot& slot = by_number_[slot_for(key.integer())];
  if (slot.id != 0) return false;
  slot = {key.integer(), id};
  return true;
}

std::int64_t KnownNodes::find(const Value& key) const {
  const auto* text = std::get_if<std::string>(&key);
  if (text == nullptr) return key.is_null() ? 0 : by_number_[slot_for(key.integer())].id;
  const auto found = by_text_.find(*text);
  return found != by_text_.end() ? found->second : 0;
}

}  // namespace annals::graph
