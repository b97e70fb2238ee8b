// The arithmetic of a transformer, on oneDNN. Everything runs on the calling thread.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace annals::inference {

// Part of a row-major matrix, whose rows are `stride` floats apart.
template <typename Float>
struct View {
  Float* start = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t stride = 0;
};
using Input = View<const float>;
using Output = View<float>;

struct LayerNorm {
  std::vector<float> scale;
  std::vector<float> shift;
};

// oneDNN generates code for each shape, so shapes are kept few: gelu(), normalize() and softmax()
// work on whole blocks of rows, and their buffers must reach to the end of the last block.
inline constexpr std::size_t block_rows = 8;
[[nodiscard]] constexpr std::size_t in_whole_blocks(std::size_t rows) {
  return (rows + block_rows - 1) / block_rows * block_rows;
}

// For the thread that made it.
class Kernels {
 public:
  Kernels();
  Kernels(const Kernels&) = delete;
  Kernels& operator=(const Kernels&) = delete;
  ~Kernels();

  // The first product takes some 15 ms longer, while oneDNN generates its code. This has that
  // done ahead, for all threads.
  static void warm_up();

  // out = a b
  static void multiply(Input a, Input b, Output out);
  // out = scale a bᵀ
  static void multiply_transposed(Input a, Input b, float scale, Output out);
  // out += a bᵀ
  static void add_product_transposed(Input a, Input b, Output out);

  // In place, on each row.
  void gelu(float* values, std::size_t rows, std::size_t columns);
  void softmax(float* values, std::size_t rows, std::size_t columns);
  void normalize(float* values, std::size_t rows, const LayerNorm& norm);

 private:
  struct Primitives;
  std::unique_ptr<Primitives> primitives_;
};

}  // namespace annals::inference
