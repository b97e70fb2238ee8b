#include "graph/storage/schema_growth.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace annals::graph {
namespace {

Error not_growth(const std::string& reason) {
  return {ErrorCode::conflict, reason + "; nothing was changed",
          "a schema can only gain; for other changes, create another graph and load it"};
}

std::string name_at(const Table& table, std::optional<std::size_t> place) {
  return place ? table.properties[*place].name : "";
}

class GrowthCheck {
 public:
  GrowthCheck(Backend& backend, const Schema& stored, const Schema& next)
      : backend_(&backend), stored_(&stored), next_(&next) {}

  void check(Kind kind, std::size_t number) const {
    const EntityType& old = stored_->types(kind)[number];
    const EntityType& grown = successor(kind, old);
    check_roles(old, grown);
    check_properties(old, grown);
    check_endpoints(old, grown);
    if (old.members != only(number)) return;

    const std::string& table = stored_->tables[old.table].name;
    const std::string rows = fmt::format("{} WHERE type = {}", table, number);
    const bool gains_subtypes = grown.members != only(next_->type_named(kind, old.name));
    if (gains_subtypes &&
        (has_any(rows) || has_any(fmt::format("{}_past WHERE type = {}", table, number))))
      throw not_growth(fmt::format(
          "{} has rows of its own, now or in the past, so it cannot gain subtypes", old.name));
    if (grown.is_to_one && !old.is_to_one &&
        has_any(table + " GROUP BY source HAVING count(*) > 1"))
      throw not_growth(
          fmt::format("a node has more than one {}, so it cannot be to_one", old.name));
    for (const std::size_t place : grown.required) {
      const std::string& name = next_->tables[grown.table].properties[place].name;
      const std::optional<std::size_t> column = stored_->tables[old.table].find(name);
      if (column && std::ranges::count(old.required, *column) > 0) continue;
      if (has_any(column ? fmt::format("{} AND p{} IS NULL", rows, *column) : rows))
        throw not_growth(fmt::format("a {} has no {}, so it cannot be required", old.name, name));
    }
  }

 private:
  [[nodiscard]] bool has_any(const std::string& rows) const {
    return !backend_->run(fmt::format("SELECT 1 FROM {} LIMIT 1", rows), {}, {{Kind::integer}})
                .empty();
  }

  [[nodiscard]] const EntityType& successor(Kind kind, const EntityType& old) const {
    const auto found = std::ranges::find(next_->types(kind), old.name, &EntityType::name);
    if (found == next_->types(kind).end())
      throw not_growth(fmt::format("the new schema lacks the type {}", old.name));
    return *found;
  }

  void check_roles(const EntityType& old, const EntityType& grown) const {
    const auto is_kept = [&](const std::string& label) {
      return std::ranges::count(grown.labels, label) > 0;
    };
    // The topmost type says which nodes share their keys.
    if (!std::ranges::all_of(old.labels, is_kept) ||
        (!old.labels.empty() && old.labels.back() != grown.labels.back()))
      throw not_growth(fmt::format("the new schema changes what {} extends", old.name));
    const Table& before = stored_->tables[old.table];
    const Table& after = next_->tables[grown.table];
    for (const auto& [name, role] : {std::pair("key", &Table::key),
                                     {"valid_from", &Table::valid_from},
                                     {"valid_until", &Table::valid_until}}) {
      if (name_at(before, before.*role) != name_at(after, after.*role))
        throw not_growth(fmt::format("the new schema changes the {} of {}", name, old.name));
    }
    if (before.sorted_by != after.sorted_by)
      throw not_growth(fmt::format("the new schema changes the sorted_by of {}", old.name));
  }

  void check_properties(const EntityType& old, const EntityType& grown) const {
    const Table& after = next_->tables[grown.table];
    for (const std::size_t place : old.properties) {
      const Property& property = stored_->tables[old.table].properties[place];
      const std::optional<std::size_t> kept = after.find(property.name);
      if (!kept || std::ranges::count(grown.properties, *kept) == 0)
        throw not_growth(fmt::format("the new schema lacks {}.{}", old.name, property.name));
      if (after.properties[*kept].type_name() != property.type_name())
        throw not_growth(fmt::format("the new schema changes {}.{} from {} to {}", old.name,
                                     property.name, property.type_name(),
                                     after.properties[*kept].type_name()));
    }
  }

  void check_endpoints(const EntityType& old, const EntityType& grown) const {
    for (std::size_t from = 0; from < stored_->nodes.size(); ++from) {
      for (std::size_t to = 0; to < stored_->nodes.size(); ++to) {
        if (old.joins(only(from), only(to)) &&
            !grown.joins(successor(Kind::node, stored_->nodes[from]).members,
                         successor(Kind::node, stored_->nodes[to]).members))
          throw not_growth(fmt::format("in the new schema, {} cannot go from a {} to a {}",
                                       old.name, stored_->nodes[from].name,
                                       stored_->nodes[to].name));
      }
    }
  }

  Backend* backend_;
  const Schema* stored_;
  const Schema* next_;
};

}  // namespace

void require_growth(Backend& backend, const Schema& stored, const Schema& next) {
  const GrowthCheck growth(backend, stored, next);
  for (const Kind kind : {Kind::node, Kind::edge}) {
    for (std::size_t number = 0; number < stored.types(kind).size(); ++number)
      growth.check(kind, number);
  }
}

}  // namespace annals::graph
