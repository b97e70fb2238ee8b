// The weights of a MiniLM: a BERT of 6 layers, 384 wide. They stay in their mapped file.
#pragma once

#include <string>
#include <vector>

#include "inference/kernels.hpp"
#include "inference/safetensors.hpp"
#include "model/catalogue.hpp"

namespace annals::inference {

inline constexpr std::size_t hidden_size = model::dimensions;
inline constexpr std::size_t intermediate_size = 4 * hidden_size;
inline constexpr std::size_t head_count = 12;
inline constexpr std::size_t head_size = hidden_size / head_count;

struct Linear {
  Matrix weight;  // A row for each output.
  std::vector<float> bias;
};

struct Layer {
  Linear query;
  Linear key;
  Linear value;
  Linear attention_output;
  LayerNorm attention_norm;
  Linear intermediate;
  Linear output;
  LayerNorm output_norm;
};

struct BertWeights {
  Matrix words;
  Matrix positions;
  Matrix segments;
  LayerNorm embedding_norm;
  std::vector<Layer> layers;
};

// What turns the state of [CLS] into a score.
struct ClassifierWeights {
  Linear pooler;
  Linear classifier;
};

// `prefix` starts the name of each tensor.
[[nodiscard]] BertWeights read_bert(const Safetensors& file, const std::string& prefix);
[[nodiscard]] ClassifierWeights read_classifier(const Safetensors& file);

}  // namespace annals::inference
