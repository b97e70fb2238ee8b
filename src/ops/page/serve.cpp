#include "ops/page/serve.hpp"

#include "ops/core/operation.hpp"

namespace annals::ops {

extern constinit const Operation serve_operation{
    .name = "serve",
    .summary = "Show it all in a browser, on this machine",
    .examples = "serve\n--demo serve --port 7420",
    .handler = handled_by_frontend<serve_parameters>,
};

}  // namespace annals::ops
