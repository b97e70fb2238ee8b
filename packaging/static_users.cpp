// A static program must not load the machine's modules for looking up users, which were built for
// another C library. Only /etc/passwd is read.
#include <nss.h>

namespace {

[[maybe_unused]] const int is_configured = __nss_configure_lookup("passwd", "files");

}  // namespace
