// Fetches a file over HTTP or HTTPS, which only `model install` does.
#pragma once

#include "ops/context/network.hpp"

namespace annals::http {

// Follows redirects, trusts the system's certificates, and obeys HTTPS_PROXY and NO_PROXY.
void download(const ops::Download& download);

}  // namespace annals::http
