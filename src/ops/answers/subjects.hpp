// What the user means by the argument of `blame` and `why`.
#pragma once

#include "answers/why/why.hpp"
#include "ops/context/context.hpp"

namespace annals::ops {

// The request's project, in the history that the request reads.
[[nodiscard]] answers::EditLog edit_log_of(Context& context);

// A path, a path with lines, a folder, a name that only one file has, or a commit. Throws
// `not_found` or `ambiguous`.
[[nodiscard]] answers::Subject subject_named(Context& context, answers::EditLog& log,
                                             const std::string& typed);

// "src/pool.ts:3-5"
[[nodiscard]] std::string label_of(const answers::Subject& subject);

}  // namespace annals::ops
