#include "inference/safetensors.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "base/error.hpp"
#include "support/scratch.hpp"

namespace annals::testing {
namespace {

template <typename Number>
std::string bytes_of(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

// Its data is the floats 1.5 and -2.
std::string tensor_file(std::string_view type, std::string_view shape, std::string_view offsets) {
  const std::string header = fmt::format(
      R"({{"bias": {{"dtype": "{}", "shape": {}, "data_offsets": {}}}}})", type, shape, offsets);
  return bytes_of(std::uint64_t{header.size()}) + header + bytes_of(1.5F) + bytes_of(-2.F);
}

std::vector<float> read_bias(std::string_view content) {
  Scratch scratch;
  return inference::Safetensors(scratch.write("model", content)).vector("bias", 2);
}

TEST(ModelFile, IsReadWholeAndRefusedWhenCutAtAnyByte) {
  const std::string file = tensor_file("F32", "[2]", "[0, 8]");
  EXPECT_THAT(read_bias(file), ::testing::ElementsAre(1.5, -2));
  for (std::size_t cut = 0; cut < file.size(); ++cut)
    EXPECT_THROW(read_bias(file.substr(0, cut)), Error) << "cut at " << cut;
}

TEST(ModelFile, IsRefusedWhenItsHeaderDoesNotFitItsData) {
  for (const char* offsets : {"[4, 12]", "[8, 0]", "[-4, 4]", "[0, 4]", "[0]", "[0, 1e30]", "null"})
    EXPECT_THROW(read_bias(tensor_file("F32", "[2]", offsets)), Error) << offsets;
  EXPECT_THROW(read_bias(tensor_file("I32", "[2]", "[0, 8]")), Error);
  EXPECT_THROW(read_bias(tensor_file("F32", "[1, 2]", "[0, 8]")), Error);
  EXPECT_THROW(read_bias(bytes_of(UINT64_MAX) + "{}"), Error);
  EXPECT_THROW(read_bias(bytes_of(std::uint64_t{2}) + "{}"), Error);
}

}  // namespace
}  // namespace annals::testing
