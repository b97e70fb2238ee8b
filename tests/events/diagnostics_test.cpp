#include "events/diagnostics.hpp"

#include <gtest/gtest.h>

namespace annals {
namespace {

TEST(Diagnostics, TheFirstIsTheLineThatSaysWhatWentWrong) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"[vet] ERROR task failed\n[vet] a.go:7:2: undefined: tax", "a.go:7:2: undefined: tax"},
      {"error[E0425]: cannot find value `tax`\n --> src/a.rs:3:5\nerror: could not compile `a`",
       "error[E0425]: cannot find value `tax`"},
      {"a.c:1:1: warning: unused\n\x1b[1ma.c:2:1: error: no tax\x1b[0m\nmake: *** [all] Error 1",
       "a.c:2:1: error: no tax"},
      {"A.cs(3,9): error CS0103: No tax\nBuild FAILED.", "A.cs(3,9): error CS0103: No tax"},
      {"[ERROR] /A.java:[3,9] no tax\n[INFO] BUILD FAILURE", "[ERROR] /A.java:[3,9] no tax"},
      {"/w/a.js\n  3:9  error  No tax  no-undef\n✖ 1 problem (1 error, 0 warnings)",
       "3:9  error  No tax  no-undef"},
      {"E   KeyError: 'tax'\nFAILED t.py::test_a\n== 1 failed in 1s ==", "KeyError: 'tax'"},
      {"=== RUN   TestA\n a_test.go:1: got a rate\n--- PASS: TestA (0s)\n=== RUN   TestB\n"
       " a_test.go:8: starting\n a_test.go:9: tax is 1, want 2\n--- FAIL: TestB (0s)",
       "a_test.go:9: tax is 1, want 2"},
      {"error: logged on purpose\n(pass) a\nerror: no tax\n(fail) b\n 1 fail", "error: no tax"},
      {"● cart › adds\n\n  TypeError: no tax\nTests: 1 failed, 1 total", "TypeError: no tax"},
      {"thread 'a' panicked at src/a.rs:3:5:\nno tax\ntest result: FAILED. 0 passed", "no tax"},
      {"Traceback (most recent call last):\n  File \"a.py\"\nOSError: no tax", "OSError: no tax"}};
  for (const auto& [output, expected] : cases) {
    EXPECT_TRUE(shows_failure(output)) << output;
    const std::vector<Diagnostic> found = diagnostics_in(output);
    ASSERT_FALSE(found.empty()) << output;
    EXPECT_EQ(found[0].text, expected);
  }
}

TEST(Diagnostics, WarningsAndLoggedErrorsAreNoFailure) {
  for (const char* output :
       {"a.c:1:1: warning: unused", "Error: logged on purpose\n 12 pass\n 0 fail",
        "test result: ok. 3 passed; 0 failed", "✖ 2 problems (0 errors, 2 warnings)",
        "Tests run: 4, Failures: 0, Errors: 0", "4 examples, 0 failures", ""})
    EXPECT_FALSE(shows_failure(output)) << output;
}

TEST(Diagnostics, ARunWhoseEndWasNotSeenHasNoVerdict) {
  const auto verdict = [](const char* command, const char* output) {
    return verdict_of(command, Event{.text = output});
  };
  EXPECT_EQ(verdict("pytest | tail -1", "1 failed, 2 passed"), Verdict::failed);
  EXPECT_EQ(verdict("go build | head -30", ""), Verdict::passed);
  EXPECT_EQ(verdict("pytest | head -2", "collected 9 items\n.."), Verdict::unknown);
  EXPECT_EQ(verdict("go test ./... > out.txt 2>&1; echo done", "done"), Verdict::unknown);
  EXPECT_EQ(verdict("go test ./... > out.txt || true", ""), Verdict::unknown);
  EXPECT_EQ(verdict("python app.py > out.txt; echo done", "done"), Verdict::unknown);
  EXPECT_EQ(verdict("go test ./... > out.txt && echo done", "done"), Verdict::passed);
  EXPECT_EQ(verdict("go test ./... > out.txt; echo exit=$?", "exit=0"), Verdict::passed);
  EXPECT_EQ(verdict("go test ./... > out.txt; echo exit=$?", "exit=1"), Verdict::failed);
  EXPECT_EQ(verdict("go vet ./... > out.txt 2>&1; tail out.txt", ""), Verdict::passed);
  EXPECT_EQ(verdict("pytest | tail", "no tests ran in 0.01s"), Verdict::unknown);
  EXPECT_EQ(verdict("pytest | grep tax", ""), Verdict::unknown);
  EXPECT_EQ(verdict("pytest", "Command running in background with ID: b1"), Verdict::unknown);
}

}  // namespace
}  // namespace annals
