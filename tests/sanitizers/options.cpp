// Reports go to files, where scripts/sanitize finds even those of a program that a test expected to
// fail.

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the runtimes' names.
extern "C" {
// One test preloads a library of its own.
const char* __asan_default_options() {
  return "log_path=" ANNALS_REPORTS "/address:verify_asan_link_order=0";
}
const char* __ubsan_default_options() {
  return "log_path=" ANNALS_REPORTS "/report:print_stacktrace=1";
}
const char* __tsan_default_options() { return "log_path=" ANNALS_REPORTS "/thread"; }
// It sends a static string, whose guard goes unseen in a library that is not instrumented.
const char* __tsan_default_suppressions() { return "race:httplib::detail::send_socket\n"; }
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
