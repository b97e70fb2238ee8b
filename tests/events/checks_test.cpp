#include "events/checks.hpp"

#include <gtest/gtest.h>

namespace annals {
namespace {

using Kind = Check::Kind;

TEST(Checks, AreKnownInAnyLanguageAndBehindRunnersAndPipes) {
  const std::vector<std::pair<const char*, Kind>> cases{
      {"CI=1 timeout 60 uv run pytest -q 2>&1 | tail -5", Kind::test},
      {"cd api && cargo +nightly test", Kind::test},
      {"./gradlew :app:testDebugUnitTest", Kind::test},
      {"bundle exec rspec spec/cart_spec.rb", Kind::test},
      {"docker compose exec web php artisan test", Kind::test},
      {"pnpm --filter web test", Kind::test},
      {"dotnet build", Kind::build},
      {"make -j4", Kind::build},
      {"cargo check", Kind::build},
      {"mise run lint:go", Kind::lint},
      {"npx tsc --noEmit", Kind::type_check},
      {"npm run type-check", Kind::type_check},
      {"ruff format --check .", Kind::format},
      {"just ci", Kind::all}};
  for (const auto& [command, kind] : cases) {
    const std::vector<Check> checks = checks_in(command);
    ASSERT_EQ(checks.size(), 1) << command;
    EXPECT_EQ(checks[0].kind, kind) << command;
  }
}

TEST(Checks, ACommandThatOnlyMentionsOneRunsNone) {
  for (const char* command : {"git commit -m 'pytest passes'", "npm ci", "npm install jest",
                              "test -f a", "pytest --version", "make clean", "cat test.log"})
    EXPECT_TRUE(checks_in(command).empty()) << command;
}

TEST(Checks, ACommandThatRunsNoTestsCoversNone) {
  for (const auto& [later, earlier] : std::vector<std::pair<const char*, const char*>>{
           {"cargo test --no-run", "cargo test"},
           {"cargo nextest list", "cargo test"},
           {"ctest -N", "ctest"},
           {"ctest --show-only=json-v1", "ctest"},
           {"pytest --collect-only", "pytest"},
           {"go test -list=. ./...", "go test ./..."},
           {"go test -c", "go test"},
           {"make -n test", "make test"},
           {"npm run test -- --help", "npm test"},
           {"rspec --dry-run", "rspec"},
           {"mvn verify -DskipTests", "mvn test"},
           {"./gradlew build -x test", "./gradlew test"}})
    EXPECT_FALSE(covers(checks_in(later), checks_in(earlier))) << later;
}

TEST(Checks, OnlyANeutralRunnerCoversAnotherLanguage) {
  for (const char* later :
       {"npm test", "pnpm run test", "mvn test", "./gradlew check", "rake test"})
    EXPECT_FALSE(covers(checks_in(later), checks_in("pytest -q | tail"))) << later;
  for (const char* later : {"make test", "mise run test", "just ci", "poe test"})
    EXPECT_TRUE(covers(checks_in(later), checks_in("pytest -q | tail"))) << later;
  EXPECT_FALSE(covers(checks_in("pytest"), checks_in("npm test")));
}

TEST(Checks, AWiderOrEquivalentOneCoversAnother) {
  for (const auto& [later, earlier] : std::vector<std::pair<const char*, const char*>>{
           {"go vet ./... && go test ./...", "go test ./cart -run TestTotal | tail"},
           {"pytest tests", "python -m pytest tests/test_cart.py::test_total -x"},
           {"npm run lint:fix", "npm run lint"},
           {"npm test", "npx vitest run cart"},
           {"cargo test", "cargo build"},
           {"cargo test --no-run", "cargo build"},
           {"./mvnw test", "mvn clean compile"},
           {"mvn clean install", "mvn test"},
           {"./gradlew test", "./gradlew compileJava"},
           {"python3 manage.py test", "python manage.py test"},
           {"mise run test:ci", "go test -tags=slow ./..."}})
    EXPECT_TRUE(covers(checks_in(later), checks_in(earlier))) << later;
}

TEST(Checks, ANarrowerOrDifferentOneDoesNot) {
  for (const auto& [later, earlier] : std::vector<std::pair<const char*, const char*>>{
           {"pytest tests/test_stock.py", "pytest"},
           {"go test ./... -run TestStock", "go test ./... -run TestTotal"},
           {"npm test", "npm run test:e2e"},
           {"cargo build", "cargo test"},
           {"mvn compile", "mvn test"},
           {"npm test", "npm run build"},
           {"cargo test", "pytest"},
           {"cd web && npm test", "cd api && npm test"},
           {"npm run lint", "npm run lint && npm test"}})
    EXPECT_FALSE(covers(checks_in(later), checks_in(earlier))) << later;
}

}  // namespace
}  // namespace annals
