// Requests to /api/COMMAND as operations. A second word follows a slash: /api/task/add.
#pragma once

#include <httplib.h>

#include "ops/operations.hpp"

namespace annals::http {

struct Call {
  const ops::Operation* operation = nullptr;
  ops::RawArguments arguments;
};

// From the query, and from a body that is a JSON object. `arguments` are the server's own. Throws.
[[nodiscard]] Call call_for(const httplib::Request& request, std::string_view text_of_body,
                            ops::RawArguments arguments);
[[nodiscard]] int status_for(ErrorCode code);

}  // namespace annals::http
