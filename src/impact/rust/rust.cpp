#include "impact/rust/rust.hpp"

#include "base/os/files.hpp"
#include "impact/rust/codebase.hpp"

namespace annals::impact {
namespace {

class Rust final : public Language {
 public:
  [[nodiscard]] bool is_source(std::string_view path) const override {
    return path.ends_with(".rs");
  }
  [[nodiscard]] bool has_test_name(std::string_view path) const override {
    return is_source(path) && file_name(folder_of(path)) == "tests";
  }
  [[nodiscard]] bool is_manifest(std::string_view path) const override {
    return file_name(path) == "Cargo.toml";
  }
  [[nodiscard]] bool is_configuration(std::string_view path) const override {
    return is_among(file_name(path),
                    {"Cargo.toml", "Cargo.lock", "rust-toolchain", "rust-toolchain.toml"}) ||
           (file_name(folder_of(path)) == ".cargo" && file_name(path).starts_with("config"));
  }
  void scan(std::string_view path, std::string_view content, Notes& notes) const override {
    scan_rust(path, content, notes);
  }
  [[nodiscard]] std::unique_ptr<Codebase> open(const CodebaseRequest& request) const override {
    return std::make_unique<RustCodebase>(request);
  }
};

}  // namespace

const Language& rust() {
  static const Rust language;
  return language;
}

}  // namespace annals::impact
