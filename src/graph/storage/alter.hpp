// Gives a graph a schema that has gained types, properties, indexes or other rules for loading.
//
// Tables, columns and types are numbered by their places in the schema, and a new name can take any
// place. So the tables that it affects are copied under their new numbers, with their past. The
// result is what the new schema would have made, and the stored text alone still explains it.
#pragma once

#include "graph/storage/backend.hpp"

namespace annals::graph {

// All or nothing. Throws `conflict` for a schema under which rows would be lost or change meaning.
// A Graph that was opened before must not be used afterwards.
void alter_schema(Backend& backend, const Schema& stored, const std::string& next_toml);

}  // namespace annals::graph
