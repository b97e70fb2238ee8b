// The folder into which backup and salvage write a whole store.
#pragma once

#include <functional>
#include <string>

#include "ops/context/context.hpp"
#include "ops/core/binding.hpp"

namespace annals::ops {

struct NewStoreArguments {
  std::string folder;
};

inline constexpr auto new_store_parameters =
    parameters_of<NewStoreArguments>(positional<&NewStoreArguments::folder>(
        "folder", "DIR", "a new or empty folder", Use::required));

// Its real path. Throws `refused` if it holds anything.
[[nodiscard]] std::string unused_folder(Context& context, const NewStoreArguments& arguments);

// `fill` writes into a subfolder, whose files are moved up once it has returned. If it throws, they
// are removed.
void fill_through_draft(const std::string& folder,
                        const std::function<void(const std::string& draft)>& fill);

}  // namespace annals::ops
