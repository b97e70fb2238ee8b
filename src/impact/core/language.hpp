// All that planning knows of a language. Each has a folder, and a line in languages.cpp.
#pragma once

#include <memory>

#include "base/embedded.hpp"
#include "impact/core/outline.hpp"
#include "impact/core/runner.hpp"
#include "impact/core/summary.hpp"

namespace annals::impact {

struct Warning {
  std::string file;
  std::int64_t line = 0;
  std::string reason;
  auto operator<=>(const Warning&) const = default;
};

// Settings that could not be read, which puts the tests under `scope` in doubt.
struct Fault {
  Warning warning;
  std::string scope;
};

// A file that decides how the tests under `scope` run.
struct ConfigUse {
  FileId file = 0;
  std::string scope;
  bool runs_with_tests = false;  // So a warning in it puts them in doubt.
  bool is_setup = false;         // Ordinary code, whose every link counts.
  bool is_recorded = false;      // It runs in the tests' own process, where a record sees it.
};

enum class EdgeKind : std::uint8_t {
  import,
  type,
  read,
  named,    // Not followed from a file of settings, which names much that it never loads.
  mention,  // A guess: it selects tests, but does not account for a change.
};

struct Edge {
  FileId to = 0;  // Past the files: a group of them, such as a package.
  EdgeKind kind = EdgeKind::import;
  auto operator<=>(const Edge&) const = default;
};

struct Links {
  std::vector<Edge> edges;
  std::vector<Reference> warnings;
  const Runner* imported_runner = nullptr;
};

struct Test {
  FileId file = 0;
  Suite suite;
  bool follows_types = false;
  std::vector<FileId> loads;  // What its runner loads or builds with it.
};

using Found = std::vector<FileId>;
enum class Resolution : std::uint8_t { external, found, missing };

// What a language's manifests and settings say of one checkout.
struct Layout {
  std::vector<ConfigUse> configuration;
  std::vector<Fault> faults;
  std::vector<Warning> remarks;     // They put no test in doubt.
  std::vector<std::string> groups;  // Their names. The first is node `first_group`.
  // The folders in which a framework loads files that nothing imports.
  std::vector<std::string> conventions;
  bool builds_native_code = false;  // Its tests use what another language's compiler made.
};

// One language's view of a checkout. Its const methods are safe to call from any thread.
class Codebase {
 public:
  virtual ~Codebase() = default;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  // Nothing if the project's own commands do not run the file. With `is_named`, the user says so.
  [[nodiscard]] virtual std::optional<Test> as_test(FileId file, bool is_named) const = 0;
  // Adds the files and groups that a reference may mean. Where several could be, all are.
  virtual Resolution resolve(const std::string& from, const Reference& reference,
                             Found& found) const = 0;
  // What is loaded with a file of this language, though it does not say so.
  virtual void add_companions(const std::string& /*path*/, Found& /*found*/) const {}
  [[nodiscard]] virtual std::vector<Edge> members_of(std::size_t /*group*/) const { return {}; }
  // The suite of a test that imports a runner, which may differ from the one that settings give.
  [[nodiscard]] virtual Suite suite_with(const Test& test, const Runner& /*imported*/) const {
    return test.suite;
  }
  [[nodiscard]] virtual const Runner* runner_imported_by(const Reference& /*reference*/) const {
    return nullptr;
  }
  // The folder itself, and those of the packages that depend on its package.
  [[nodiscard]] virtual std::vector<std::string> with_dependents(const std::string& folder) const {
    return {folder};
  }
  // The runner that the project's settings name, even if none of its tests was found.
  [[nodiscard]] virtual Suite declared_suite() const { return {}; }
  // The project's own whole command, where that is more than its suites. Else it has no runner.
  [[nodiscard]] virtual Suite own_command() const { return {}; }

 protected:
  [[nodiscard]] Layout& edit_layout() { return layout_; }

 private:
  Layout layout_;
};

struct CodebaseRequest {
  const Tree* tree = nullptr;
  std::string folder;  // The project's.
  FileId first_group = 0;
  bool asks_runners = false;  // That runs the project's code.
};

// Each is a constant. Its answers about a path depend only on that path.
class Language {
 public:
  [[nodiscard]] virtual bool is_source(std::string_view path) const = 0;
  [[nodiscard]] virtual bool is_scanned(std::string_view path) const { return is_source(path); }
  [[nodiscard]] virtual bool has_test_name(std::string_view path) const = 0;
  // Whether it makes its folder a project.
  [[nodiscard]] virtual bool is_manifest(std::string_view path) const = 0;
  // Manifests, lockfiles, and the settings of runners and build tools.
  [[nodiscard]] virtual bool is_configuration(std::string_view path) const = 0;
  // Whether its tests are built first, so that only they can judge its source.
  [[nodiscard]] virtual bool is_compiled() const { return true; }
  // Whether the command starts a runner that tests only this language.
  [[nodiscard]] virtual bool names_runner(const std::vector<std::string>& /*words*/) const {
    return false;
  }

  virtual void scan(std::string_view path, std::string_view content, Notes& notes) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Codebase> open(const CodebaseRequest& request) const = 0;

  // Of source, or of configuration without what no test depends on. Nothing if it cannot tell.
  [[nodiscard]] virtual std::optional<Outline> outline(std::string_view /*path*/,
                                                       std::string_view /*content*/) const {
    return std::nullopt;
  }
  // Whether the file's syntax is sound. Nothing if there is no way to ask.
  [[nodiscard]] virtual std::optional<bool> parses(const Tree& /*tree*/, FileId /*file*/) const {
    return std::nullopt;
  }
  // The variables with which its processes load their observer from `folder`.
  [[nodiscard]] virtual std::vector<std::string> observer_variables(
      const Environment& /*environment*/, const std::string& /*folder*/) const {
    return {};
  }

 protected:
  Language() = default;
  ~Language() = default;
};

// Those that are not compiled come first.
[[nodiscard]] std::span<const Language* const> languages();
// The scripts in observers/, which report from inside a test's process.
[[nodiscard]] std::span<const EmbeddedFile> observer_files();

// Each is null if there is none.
[[nodiscard]] const Language* language_of_source(std::string_view path);
[[nodiscard]] const Language* language_of_configuration(std::string_view path);
// That of its source, or else of its configuration.
[[nodiscard]] const Language* language_owning(std::string_view path);
[[nodiscard]] const Language* language_scanning(std::string_view path);

[[nodiscard]] inline bool is_source(std::string_view path) {
  return language_of_source(path) != nullptr;
}
[[nodiscard]] bool has_test_name(std::string_view path);
// Nothing if no language can tell its parts.
[[nodiscard]] std::optional<Outline> outline(std::string_view path, std::string_view content);

}  // namespace annals::impact
