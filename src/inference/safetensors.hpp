// Reads tensors in place from a mapped safetensors file:
//
//   | header's size: 8 bytes, little-endian | header: JSON | the tensors' bytes |
#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace annals::inference {

// Row-major floats within the mapping. They need not be aligned, so copy them to read them.
struct Matrix {
  const char* bytes = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;

  void copy_row(std::size_t row, float* out) const;
};

// A malformed file, or a tensor that is missing or not as asked for, is an Error.
class Safetensors {
 public:
  explicit Safetensors(std::string path);

  // Valid for as long as this object.
  [[nodiscard]] Matrix matrix(const std::string& name, std::size_t rows, std::size_t columns) const;
  [[nodiscard]] std::vector<float> vector(const std::string& name, std::size_t size) const;

 private:
  struct Unmap {
    std::size_t size;
    void operator()(char* start) const;
  };
  struct Tensor {
    std::string type;
    std::vector<std::size_t> shape;
    std::string_view bytes;
  };

  [[nodiscard]] std::string_view map_file();
  [[nodiscard]] const char* floats_of(const std::string& name,
                                      std::initializer_list<std::size_t> shape) const;
  [[noreturn]] void fail(std::string_view reason) const;

  std::string path_;
  std::unique_ptr<char, Unmap> mapping_;
  std::map<std::string, Tensor> tensors_;
};

}  // namespace annals::inference
