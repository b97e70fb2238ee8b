// BERT's forward pass. The tokens of all sequences lie end to end, a row each, with no padding:
// only attention needs to know where a sequence ends.
#pragma once

#include <vector>

#include "inference/kernels.hpp"
#include "inference/tokenizer.hpp"
#include "inference/weights.hpp"

namespace annals::inference {

using Batch = std::vector<const Sequence*>;

// For the thread that made it. It keeps its buffers from one batch to the next.
class Encoder {
 public:
  // For each sequence, the mean of its tokens' states, as a unit vector.
  [[nodiscard]] std::vector<std::vector<float>> embed(const BertWeights& bert, const Batch& batch);
  // A logit for each sequence.
  [[nodiscard]] std::vector<float> classify(const BertWeights& bert, const ClassifierWeights& head,
                                            const Batch& batch);

 private:
  // Whose states a layer must produce.
  enum class Wanted : std::uint8_t { all_tokens, first_tokens };
  using Buffer = std::vector<float>;

  void look_up(const BertWeights& bert, const Batch& batch);
  void run_layer(const Layer& layer, const Batch& batch, Wanted wanted);
  void keep_first_tokens(const Batch& batch);
  void attend(std::size_t first_query, std::size_t queries, std::size_t first_key,
              std::size_t keys);
  // out = linear(in), and out += linear(in).
  void apply(const Linear& linear, const Buffer& in, Buffer& out) const;
  void add(const Linear& linear, const Buffer& in, Buffer& out) const;
  void add_product(const Linear& linear, const Buffer& in, Buffer& out) const;

  Kernels kernels_;
  std::size_t rows_ = 0;
  Buffer states_;
  Buffer queries_;  // Attention replaces each by its result.
  Buffer keys_;
  Buffer values_;
  Buffer scores_;
  Buffer intermediate_;
};

}  // namespace annals::inference
