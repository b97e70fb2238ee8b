#include "ops/core/operation.hpp"

#include "base/error.hpp"

namespace annals::ops {

Result perform(const Operation& operation, Context& context, const RawArguments& arguments) {
  try {
    return operation.handler.run(context, arguments);
  } catch (const Error& error) {
    if (!operation.survives_damage || !context.stores.can_salvage(error)) throw;
    context.stores.warn_of_damage(error);
  }
  context.stores.use_salvaged_history();
  return operation.handler.run(context, arguments);
}

}  // namespace annals::ops
