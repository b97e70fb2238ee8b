#include "inference/safetensors.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/os/files.hpp"

namespace annals::inference {
namespace {

static_assert(std::endian::native == std::endian::little, "tensors are used as they are stored");

// Anything that is not a size becomes one too large for any file.
std::vector<std::size_t> read_sizes(json::Value array) {
  std::vector<std::size_t> sizes;
  for (const json::Value item : array.items())
    sizes.push_back(static_cast<std::size_t>(item.integer().value_or(-1)));
  return sizes;
}

}  // namespace

void Matrix::copy_row(std::size_t row, float* out) const {
  if (row >= rows) throw Error(ErrorCode::internal, "a token is outside the model's tables");
  std::memcpy(out, bytes + row * columns * sizeof(float), columns * sizeof(float));
}

void Safetensors::Unmap::operator()(char* start) const { munmap(start, size); }

Safetensors::Safetensors(std::string path) : path_(std::move(path)), mapping_(nullptr, Unmap{0}) {
  std::string_view rest = map_file();
  std::uint64_t header_size = 0;
  std::memcpy(&header_size, rest.data(), sizeof header_size);
  rest.remove_prefix(sizeof header_size);
  if (header_size > rest.size()) fail("its header is cut short");

  json::Parser parser;
  const json::Value header = parser.parse(rest.substr(0, header_size)).root;
  if (!header.is_object()) fail("its header is not a JSON object");
  const std::string_view data = rest.substr(header_size);
  for (const auto& [name, tensor] : header.members()) {
    if (name == "__metadata__") continue;
    const std::vector<std::size_t> range = read_sizes(tensor["data_offsets"]);
    if (range.size() != 2 || range[0] > range[1] || range[1] > data.size())
      fail("a tensor lies outside it");
    tensors_[std::string(name)] = {.type = std::string(tensor["dtype"].text()),
                                   .shape = read_sizes(tensor["shape"]),
                                   .bytes = data.substr(range[0], range[1] - range[0])};
  }
}

std::string_view Safetensors::map_file() {
  const auto size = static_cast<std::size_t>(File::open_to_read(path_).stamp().size);
  if (size < sizeof(std::uint64_t)) fail("it has no header");
  const int descriptor = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw system_error("open", path_);
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (start == MAP_FAILED) throw system_error("map", path_);
  mapping_ = {static_cast<char*>(start), Unmap{size}};
  return {mapping_.get(), size};
}

const char* Safetensors::floats_of(const std::string& name,
                                   std::initializer_list<std::size_t> shape) const {
  const auto entry = tensors_.find(name);
  if (entry == tensors_.end()) fail(fmt::format("it lacks {}", name));
  const Tensor& tensor = entry->second;
  std::size_t bytes = sizeof(float);
  for (const std::size_t size : shape) bytes *= size;
  if (tensor.type != "F32" || !std::ranges::equal(tensor.shape, shape) ||
      tensor.bytes.size() != bytes) {
    fail(fmt::format("{} has the wrong type or shape", name));
  }
  return tensor.bytes.data();
}

Matrix Safetensors::matrix(const std::string& name, std::size_t rows, std::size_t columns) const {
  return {floats_of(name, {rows, columns}), rows, columns};
}

std::vector<float> Safetensors::vector(const std::string& name, std::size_t size) const {
  std::vector<float> values(size);
  Matrix{floats_of(name, {size}), 1, size}.copy_row(0, values.data());
  return values;
}

void Safetensors::fail(std::string_view reason) const {
  throw Error(ErrorCode::damaged, fmt::format("{} is damaged: {}", path_, reason));
}

}  // namespace annals::inference
