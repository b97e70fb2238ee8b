#include "inference/encoder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace annals::inference {
namespace {

using Row = std::array<float, hidden_size>;

void make_room(std::vector<float>& buffer, std::size_t rows, std::size_t columns) {
  buffer.resize(std::max(buffer.size(), in_whole_blocks(rows) * columns));
}

// Of a fixed size, and by way of a copy that nothing aliases, so that the compiler vectorises it.
void add_row(const float* row, float* sum) {
  Row result;
  for (std::size_t i = 0; i < hidden_size; ++i) result[i] = sum[i] + row[i];
  std::ranges::copy(result, sum);
}

void scale_to_unit_length(std::vector<float>& vector) {
  const double squares = std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0);
  const auto length = static_cast<float>(std::max(std::sqrt(squares), 1e-12));
  for (float& value : vector) value /= length;
}

}  // namespace

std::vector<std::vector<float>> Encoder::embed(const BertWeights& bert, const Batch& batch) {
  look_up(bert, batch);
  for (const Layer& layer : bert.layers) run_layer(layer, batch, Wanted::all_tokens);

  std::vector<std::vector<float>> vectors;
  const float* state = states_.data();
  for (const Sequence* sequence : batch) {
    std::vector<float>& sum = vectors.emplace_back(hidden_size);
    for (std::size_t token = 0; token < sequence->tokens.size(); ++token, state += hidden_size)
      add_row(state, sum.data());
    scale_to_unit_length(sum);
  }
  return vectors;
}

std::vector<float> Encoder::classify(const BertWeights& bert, const ClassifierWeights& head,
                                     const Batch& batch) {
  look_up(bert, batch);
  for (const Layer& layer : bert.layers) {
    const bool is_last = &layer == &bert.layers.back();
    run_layer(layer, batch, is_last ? Wanted::first_tokens : Wanted::all_tokens);
  }
  Buffer pooled;
  apply(head.pooler, states_, pooled);
  for (float& value : pooled) value = std::tanh(value);
  Buffer logits;
  apply(head.classifier, pooled, logits);
  logits.resize(batch.size());
  return logits;
}

void Encoder::look_up(const BertWeights& bert, const Batch& batch) {
  rows_ = 0;
  for (const Sequence* sequence : batch) rows_ += sequence->tokens.size();
  make_room(states_, rows_, hidden_size);

  float* state = states_.data();
  Row row;
  for (const Sequence* sequence : batch) {
    for (std::size_t position = 0; position < sequence->tokens.size(); ++position) {
      bert.words.copy_row(sequence->tokens[position], state);
      bert.segments.copy_row(position < sequence->first_segment ? 0 : 1, row.data());
      add_row(row.data(), state);
      bert.positions.copy_row(position, row.data());
      add_row(row.data(), state);
      state += hidden_size;
    }
  }
  kernels_.normalize(states_.data(), rows_, bert.embedding_norm);
}

void Encoder::run_layer(const Layer& layer, const Batch& batch, Wanted wanted) {
  apply(layer.key, states_, keys_);
  apply(layer.value, states_, values_);
  if (wanted == Wanted::first_tokens) keep_first_tokens(batch);
  apply(layer.query, states_, queries_);

  std::size_t first_query = 0;
  std::size_t first_key = 0;
  for (const Sequence* sequence : batch) {
    const std::size_t keys = sequence->tokens.size();
    const std::size_t queries = wanted == Wanted::first_tokens ? 1 : keys;
    attend(first_query, queries, first_key, keys);
    first_query += queries;
    first_key += keys;
  }
  add(layer.attention_output, queries_, states_);
  kernels_.normalize(states_.data(), rows_, layer.attention_norm);

  apply(layer.intermediate, states_, intermediate_);
  kernels_.gelu(intermediate_.data(), rows_, intermediate_size);
  add(layer.output, intermediate_, states_);
  kernels_.normalize(states_.data(), rows_, layer.output_norm);
}

void Encoder::keep_first_tokens(const Batch& batch) {
  std::size_t first_token = batch.front()->tokens.size();
  for (rows_ = 1; rows_ < batch.size(); ++rows_) {
    std::copy_n(&states_[first_token * hidden_size], hidden_size, &states_[rows_ * hidden_size]);
    first_token += batch[rows_]->tokens.size();
  }
}

void Encoder::attend(std::size_t first_query, std::size_t queries, std::size_t first_key,
                     std::size_t keys) {
  // Rows of scores are padded to a few widths, with a score to which softmax gives no weight.
  constexpr std::size_t width_step = 16;
  constexpr float no_weight = -1e30F;
  const std::size_t width = (keys + width_step - 1) / width_step * width_step;
  const float scale = 1 / std::sqrt(static_cast<float>(head_size));
  make_room(scores_, queries, width);

  for (std::size_t column = 0; column < hidden_size; column += head_size) {
    float* query = &queries_[first_query * hidden_size + column];
    const Input key{&keys_[first_key * hidden_size + column], keys, head_size, hidden_size};
    const Input value{&values_[first_key * hidden_size + column], keys, head_size, hidden_size};

    Kernels::multiply_transposed({query, queries, head_size, hidden_size}, key, scale,
                                 {scores_.data(), queries, keys, width});
    for (std::size_t row = 0; row < queries; ++row)
      std::fill_n(scores_.data() + row * width + keys, width - keys, no_weight);
    kernels_.softmax(scores_.data(), queries, width);
    Kernels::multiply({scores_.data(), queries, keys, width}, value,
                      {query, queries, head_size, hidden_size});
  }
}

void Encoder::apply(const Linear& linear, const Buffer& in, Buffer& out) const {
  const std::size_t outputs = linear.bias.size();
  make_room(out, rows_, outputs);
  // The rows that fill the last block are set too, lest they decay into slow, denormal numbers.
  for (std::size_t row = 0; row < in_whole_blocks(rows_); ++row)
    std::ranges::copy(linear.bias, &out[row * outputs]);
  add_product(linear, in, out);
}

void Encoder::add(const Linear& linear, const Buffer& in, Buffer& out) const {
  for (std::size_t row = 0; row < rows_; ++row)
    add_row(linear.bias.data(), &out[row * hidden_size]);
  add_product(linear, in, out);
}

void Encoder::add_product(const Linear& linear, const Buffer& in, Buffer& out) const {
  const auto [bytes, outputs, inputs] = linear.weight;
  // oneDNN loads them with instructions that need no alignment.
  const Input weight{reinterpret_cast<const float*>(bytes), outputs, inputs, inputs};
  Kernels::add_product_transposed({in.data(), rows_, inputs, inputs}, weight,
                                  {out.data(), rows_, outputs, outputs});
}

}  // namespace annals::inference
