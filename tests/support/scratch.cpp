#include "support/scratch.hpp"

#include <zstd.h>

#include <gtest/gtest.h>
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>

#include "base/hash.hpp"
#include "base/os/files.hpp"

namespace annals::testing {
namespace {

std::string put(const std::string& path, std::string_view content, std::ios::openmode mode) {
  std::filesystem::create_directories(parent_folder(path));
  std::ofstream(path, std::ios::binary | mode) << content;
  return path;
}

}  // namespace

Scratch::Scratch()
    : root_(real_path(std::filesystem::temp_directory_path() / ("scratch-" + random_hex(6)))) {
  make_private_folder(root_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string Scratch::path(std::string_view relative) const {
  return root_ + "/" + std::string(relative);
}

// NOLINTBEGIN(readability-make-member-function-const): they change the folder.
std::string Scratch::write(std::string_view relative, std::string_view content) {
  return put(path(relative), content, std::ios::trunc);
}

std::string Scratch::append(std::string_view relative, std::string_view content) {
  return put(path(relative), content, std::ios::app);
}
// NOLINTEND(readability-make-member-function-const)

std::string read_whole(const std::string& path) { return read_file(path, std::int64_t{1} << 30); }

std::string source_path(std::string_view relative) {
  return ANNALS_SOURCE_DIR "/" + std::string(relative);
}

std::string read_fixture(std::string_view relative) {
  return read_whole(source_path("tests/fixtures/") + std::string(relative));
}

std::string sample_path(std::string_view relative) {
  const std::string path = source_path("../shared/data/") + std::string(relative);
  return exists(path) ? real_path(path) : "";
}

std::string zstd_frame(std::string_view content) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(content.size()), '\0');
  frame.resize(
      ZSTD_compress2(context.get(), frame.data(), frame.size(), content.data(), content.size()));
  return frame;
}

bool is_on_server() {
  return std::ranges::count(::testing::internal::GetArgvs(), "--on-server") > 0;
}

}  // namespace annals::testing
