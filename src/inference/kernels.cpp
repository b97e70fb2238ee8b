#include "inference/kernels.hpp"

#include <dlfcn.h>

#include <dnnl.hpp>
#include <map>
#include <unordered_map>

namespace annals::inference {
namespace {

using Dimension = dnnl::memory::dim;
constexpr auto inference_only = dnnl::prop_kind::forward_inference;
constexpr float layer_norm_epsilon = 1e-12F;

// Threads share the sequences, which needs no barrier after each step. Looked up by name, because
// oneDNN may have been built with any OpenMP, or none.
void keep_onednn_on_this_thread() {
  if (void* set_threads = dlsym(RTLD_DEFAULT, "omp_set_num_threads"))
    reinterpret_cast<void (*)(int)>(set_threads)(1);
}

void gemm(Input a, char transpose_b, Input b, float scale, float keep, Output out) {
  const auto dimension = [](std::size_t size) { return static_cast<Dimension>(size); };
  dnnl::error::wrap_c_api(
      dnnl_sgemm('N', transpose_b, dimension(out.rows), dimension(out.columns),
                 dimension(a.columns), scale, a.start, dimension(a.stride), b.start,
                 dimension(b.stride), keep, out.start, dimension(out.stride)),
      "could not multiply matrices");
}

dnnl::memory::desc shape_of(const dnnl::memory::dims& sizes) {
  using Format = dnnl::memory::format_tag;
  return {sizes, dnnl::memory::data_type::f32, sizes.size() == 1 ? Format::a : Format::ab};
}

// oneDNN 3 changed how a primitive is described.
dnnl::primitive make_gelu(const dnnl::engine& engine, const dnnl::memory::desc& block) {
  constexpr auto gelu = dnnl::algorithm::eltwise_gelu_erf;
#if DNNL_VERSION_MAJOR >= 3
  return dnnl::eltwise_forward({engine, inference_only, gelu, block, block, 0.F, 0.F});
#else
  return dnnl::eltwise_forward({{inference_only, gelu, block}, engine});
#endif
}

dnnl::primitive make_softmax(const dnnl::engine& engine, const dnnl::memory::desc& block) {
  constexpr int axis = 1;
#if DNNL_VERSION_MAJOR >= 3
  return dnnl::softmax_forward(
      {engine, inference_only, dnnl::algorithm::softmax_accurate, block, block, axis});
#else
  return dnnl::softmax_forward({{inference_only, block, axis}, engine});
#endif
}

dnnl::primitive make_layer_norm(const dnnl::engine& engine, const dnnl::memory::desc& block) {
  const auto flags = dnnl::normalization_flags::use_scale | dnnl::normalization_flags::use_shift;
#if DNNL_VERSION_MAJOR >= 3
  return dnnl::layer_normalization_forward(
      {engine, inference_only, block, block, layer_norm_epsilon, flags});
#else
  return dnnl::layer_normalization_forward(
      {{inference_only, block, layer_norm_epsilon, flags}, engine});
#endif
}

}  // namespace

struct Kernels::Primitives {
  using Make = dnnl::primitive (*)(const dnnl::engine&, const dnnl::memory::desc&);
  using Arguments = std::unordered_map<int, dnnl::memory>;
  struct Prepared {
    dnnl::primitive primitive;
    dnnl::memory block;
  };
  using ByColumns = std::map<std::size_t, Prepared>;

  void run(ByColumns& cache, Make make, Output values, Arguments arguments = {}) {
    Prepared& prepared = cache[values.columns];
    if (!prepared.primitive) {
      const auto shape = shape_of({block_rows, static_cast<Dimension>(values.columns)});
      prepared = {make(engine, shape), dnnl::memory(shape, engine, DNNL_MEMORY_NONE)};
    }
    arguments[DNNL_ARG_SRC] = prepared.block;
    arguments[DNNL_ARG_DST] = prepared.block;
    for (std::size_t row = 0; row < values.rows; row += block_rows) {
      prepared.block.set_data_handle(values.start + row * values.stride);
      prepared.primitive.execute(stream, arguments);
      stream.wait();
    }
  }

  [[nodiscard]] dnnl::memory read_only(const std::vector<float>& values) const {
    return {shape_of({static_cast<Dimension>(values.size())}), engine,
            const_cast<float*>(values.data())};
  }

  dnnl::engine engine{dnnl::engine::kind::cpu, 0};
  dnnl::stream stream{engine};
  ByColumns gelus;
  ByColumns softmaxes;
  ByColumns layer_norms;
};

Kernels::Kernels() {
  keep_onednn_on_this_thread();
  primitives_ = std::make_unique<Primitives>();
}

Kernels::~Kernels() = default;

void Kernels::warm_up() {
  keep_onednn_on_this_thread();
  constexpr std::size_t size = 32;
  const std::vector<float> zeros(size * size);
  std::vector<float> product(size * size);
  const Input square{zeros.data(), size, size, size};
  add_product_transposed(square, square, {product.data(), size, size, size});
}

void Kernels::multiply(Input a, Input b, Output out) { gemm(a, 'N', b, 1, 0, out); }

void Kernels::multiply_transposed(Input a, Input b, float scale, Output out) {
  gemm(a, 'T', b, scale, 0, out);
}

void Kernels::add_product_transposed(Input a, Input b, Output out) { gemm(a, 'T', b, 1, 1, out); }

void Kernels::gelu(float* values, std::size_t rows, std::size_t columns) {
  primitives_->run(primitives_->gelus, make_gelu, {values, rows, columns, columns});
}

void Kernels::softmax(float* values, std::size_t rows, std::size_t columns) {
  primitives_->run(primitives_->softmaxes, make_softmax, {values, rows, columns, columns});
}

void Kernels::normalize(float* values, std::size_t rows, const LayerNorm& norm) {
  const std::size_t columns = norm.scale.size();
  primitives_->run(primitives_->layer_norms, make_layer_norm, {values, rows, columns, columns},
                   {{DNNL_ARG_SCALE, primitives_->read_only(norm.scale)},
                    {DNNL_ARG_SHIFT, primitives_->read_only(norm.shift)}});
}

}  // namespace annals::inference
