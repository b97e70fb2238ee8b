#include "impact/builds/builds.hpp"

#include "base/os/files.hpp"
#include "base/os/parallel.hpp"
#include "base/text.hpp"
#include "impact/core/file_kinds.hpp"

namespace annals::impact {
namespace {

class CTest final : public IndivisibleRunner {
 public:
  [[nodiscard]] std::string_view name() const override { return "ctest"; }
  // A build that the user configured has their options. Otherwise one is made outside the project.
  [[nodiscard]] std::vector<Launch> launches(const Batch& batch) const override {
    const std::string source = batch.tree->top() + "/" + batch.suite->folder;
    const std::string build =
        exists(source + "/build/CMakeCache.txt") ? source + "/build" : batch.cache;
    const std::string cmake = find_program(*batch.tree, batch.suite->folder, "cmake");
    return {{{cmake, "-S", source, "-B", build}},
            {{cmake, "--build", build, "--parallel", std::to_string(core_count())}},
            {{find_program(*batch.tree, batch.suite->folder, name()), "--test-dir", build,
              "--output-on-failure", "--no-tests=error"}}};
  }
};

class MavenOrGradle final : public IndivisibleRunner {
 public:
  [[nodiscard]] std::string_view name() const override { return "maven or gradle"; }
  [[nodiscard]] std::vector<Launch> launches(const Batch& batch) const override {
    const bool is_maven = file_name(batch.suite->config) == "pom.xml";
    const std::string wrapper = joined(batch.suite->folder, is_maven ? "mvnw" : "gradlew");
    Launch launch{{"/bin/sh", batch.tree->top() + "/" + wrapper}};
    if (!batch.tree->find(wrapper))
      launch.words = {find_program(*batch.tree, batch.suite->folder, is_maven ? "mvn" : "gradle")};
    launch.words.insert(launch.words.end(),
                        {is_maven ? "--batch-mode" : "--console=plain", "test"});
    return {launch};
  }
};

// A language whose build is not looked into. Its one test is the file at the top of each build.
class WholeBuild : public Language {
 public:
  [[nodiscard]] bool is_scanned(std::string_view /*path*/) const override { return false; }
  [[nodiscard]] bool has_test_name(std::string_view /*path*/) const override { return false; }
  // Its subfolders have such files too, and cannot be built alone.
  [[nodiscard]] bool is_manifest(std::string_view /*path*/) const override { return false; }
  void scan(std::string_view /*path*/, std::string_view /*content*/,
            Notes& /*notes*/) const override {}
  [[nodiscard]] std::unique_ptr<Codebase> open(const CodebaseRequest& request) const override;

  [[nodiscard]] virtual bool is_build_file(std::string_view path) const = 0;
  [[nodiscard]] virtual bool shows_tests(const Tree& tree, FileId file) const = 0;
  [[nodiscard]] virtual const Runner& runner() const = 0;

 protected:
  ~WholeBuild() = default;
};

// Each build is a group, of all the files under it that no other language claims.
class BuildCodebase final : public Codebase {
 public:
  BuildCodebase(const WholeBuild& language, const CodebaseRequest& request)
      : language_(&language), tree_(request.tree), first_group_(request.first_group) {
    std::vector<FileId> files;
    for (FileId file = 0; file < tree_->paths().size(); ++file) {
      if (language.is_build_file(tree_->paths()[file]) && !tree_->is_deleted(file) &&
          !is_test_data(file))
        files.push_back(file);
    }
    std::ranges::stable_sort(files, {}, [&](FileId file) { return folder_of_file(file).size(); });
    for (const FileId file : files) {
      const auto holds = [&](FileId top) {
        return is_under(tree_->paths()[file], folder_of_file(top));
      };
      if (std::ranges::any_of(tops_, holds) || !has_tests(file)) continue;
      tops_.push_back(file);
      edit_layout().groups.push_back(joined(folder_of_file(file), "**"));
    }
  }

  [[nodiscard]] std::optional<Test> as_test(FileId file, bool /*is_named*/) const override {
    const auto top = std::ranges::find(tops_, file);
    if (top == tops_.end()) return std::nullopt;
    return Test{
        .file = file,
        .suite = {&language_->runner(), tree_->paths()[file], std::string(folder_of_file(file))},
        .loads = {first_group_ + static_cast<FileId>(top - tops_.begin())}};
  }

  Resolution resolve(const std::string& /*from*/, const Reference& /*reference*/,
                     Found& /*found*/) const override {
    return Resolution::external;
  }

  [[nodiscard]] std::vector<Edge> members_of(std::size_t group) const override {
    std::vector<Edge> edges;
    const std::string build = text_of_build(group);
    for (auto [file, end] = tree_->range_under(folder_of_file(tops_[group])); file < end; ++file) {
      const std::string& path = tree_->paths()[file];
      const Language* owner = language_owning(path);
      const bool is_own = owner == language_ || (owner == nullptr && has_folder(path, {"src"}));
      if (!is_own && is_auxiliary(path)) continue;
      if (is_own || (contains(file_name(path), ".") && contains(build, file_name(path)))) {
        edges.push_back({file});
      } else if (owner == nullptr || has_folder(path, {"resources"})) {
        // The build may run such a script or read such data, but need not.
        edges.push_back({file, EdgeKind::mention});
      }
    }
    return edges;
  }

 private:
  [[nodiscard]] std::string_view folder_of_file(FileId file) const {
    return folder_of(tree_->paths()[file]);
  }

  [[nodiscard]] std::string text_of_build(std::size_t group) const {
    std::string text;
    for (auto [file, end] = tree_->range_under(folder_of_file(tops_[group])); file < end; ++file) {
      if (language_->is_configuration(tree_->paths()[file])) text += tree_->read(file).value_or("");
    }
    return text;
  }

  // Third parties' builds, and those that are only examples or fixtures.
  [[nodiscard]] bool is_test_data(FileId file) const {
    return has_folder(tree_->paths()[file],
                      {"fixtures", "testdata", "vendor", "third_party", "examples"});
  }

  [[nodiscard]] bool has_tests(FileId top) const {
    for (auto [file, end] = tree_->range_under(folder_of_file(top)); file < end; ++file) {
      if (language_->shows_tests(*tree_, file)) return true;
    }
    return false;
  }

  const WholeBuild* language_;
  const Tree* tree_;
  FileId first_group_;
  std::vector<FileId> tops_;
};

std::unique_ptr<Codebase> WholeBuild::open(const CodebaseRequest& request) const {
  return std::make_unique<BuildCodebase>(*this, request);
}

class CMake final : public WholeBuild {
 public:
  [[nodiscard]] bool is_source(std::string_view path) const override {
    return is_among(extension_of(path),
                    {".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".cu", ".inl"});
  }
  [[nodiscard]] bool is_configuration(std::string_view path) const override {
    return is_build_file(path) || path.ends_with(".cmake") ||
           file_name(path) == "CMakePresets.json";
  }
  [[nodiscard]] bool is_build_file(std::string_view path) const override {
    return file_name(path) == "CMakeLists.txt";
  }
  [[nodiscard]] bool shows_tests(const Tree& tree, FileId file) const override {
    const std::string text =
        is_configuration(tree.paths()[file]) ? to_lower(tree.read(file).value_or("")) : "";
    return contains(text, "enable_testing") || contains(text, "include(ctest");
  }
  [[nodiscard]] const Runner& runner() const override { return runner_; }

 private:
  CTest runner_;
};

class Jvm final : public WholeBuild {
 public:
  [[nodiscard]] bool is_source(std::string_view path) const override {
    return is_among(extension_of(path), {".java", ".kt", ".scala", ".groovy"});
  }
  [[nodiscard]] bool is_configuration(std::string_view path) const override {
    return is_build_file(path) || is_among(extension_of(path), {".gradle", ".kts"}) ||
           is_among(file_name(path), {"gradle.properties", "libs.versions.toml", "gradlew", "mvnw",
                                      "gradle-wrapper.properties"});
  }
  [[nodiscard]] bool is_build_file(std::string_view path) const override {
    return is_among(file_name(path), {"pom.xml", "build.gradle", "build.gradle.kts",
                                      "settings.gradle", "settings.gradle.kts"});
  }
  [[nodiscard]] bool shows_tests(const Tree& tree, FileId file) const override {
    const std::string& path = tree.paths()[file];
    return is_source(path) && (contains(path, "src/test/") || contains(path, "Test/"));
  }
  [[nodiscard]] const Runner& runner() const override { return runner_; }

 private:
  MavenOrGradle runner_;
};

}  // namespace

const Language& cmake() {
  static const CMake language;
  return language;
}

const Language& jvm() {
  static const Jvm language;
  return language;
}

}  // namespace annals::impact
