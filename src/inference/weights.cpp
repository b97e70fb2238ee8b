#include "inference/weights.hpp"

#include <fmt/core.h>

namespace annals::inference {
namespace {

constexpr std::size_t layer_count = 6;
constexpr std::size_t vocabulary_size = 30'522;
constexpr std::size_t segment_count = 2;

Linear read_linear(const Safetensors& file, const std::string& name,
                   std::size_t outputs = hidden_size, std::size_t inputs = hidden_size) {
  return {file.matrix(name + ".weight", outputs, inputs), file.vector(name + ".bias", outputs)};
}

LayerNorm read_norm(const Safetensors& file, const std::string& parent) {
  return {.scale = file.vector(parent + ".LayerNorm.weight", hidden_size),
          .shift = file.vector(parent + ".LayerNorm.bias", hidden_size)};
}

Layer read_layer(const Safetensors& file, const std::string& name) {
  return {.query = read_linear(file, name + ".attention.self.query"),
          .key = read_linear(file, name + ".attention.self.key"),
          .value = read_linear(file, name + ".attention.self.value"),
          .attention_output = read_linear(file, name + ".attention.output.dense"),
          .attention_norm = read_norm(file, name + ".attention.output"),
          .intermediate = read_linear(file, name + ".intermediate.dense", intermediate_size),
          .output = read_linear(file, name + ".output.dense", hidden_size, intermediate_size),
          .output_norm = read_norm(file, name + ".output")};
}

}  // namespace

BertWeights read_bert(const Safetensors& file, const std::string& prefix) {
  const auto table = [&](std::string_view name, std::size_t rows) {
    return file.matrix(fmt::format("{}embeddings.{}_embeddings.weight", prefix, name), rows,
                       hidden_size);
  };
  BertWeights weights{.words = table("word", vocabulary_size),
                      .positions = table("position", model::max_sequence_tokens),
                      .segments = table("token_type", segment_count),
                      .embedding_norm = read_norm(file, prefix + "embeddings")};
  for (std::size_t layer = 0; layer < layer_count; ++layer)
    weights.layers.push_back(read_layer(file, fmt::format("{}encoder.layer.{}", prefix, layer)));
  return weights;
}

ClassifierWeights read_classifier(const Safetensors& file) {
  return {.pooler = read_linear(file, "bert.pooler.dense"),
          .classifier = read_linear(file, "classifier", 1)};
}

}  // namespace annals::inference
