// The installed models, ready to run on several threads.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/os/files.hpp"
#include "inference/tokenizer.hpp"
#include "inference/weights.hpp"

namespace annals::inference {

// Whatever is missing, or is not the pinned file, is an Error: when loading, or after any run.
class Models {
 public:
  Models(const std::string& folder, std::size_t threads);

  // Both models have the same vocabulary.
  [[nodiscard]] const Tokenizer& tokenizer() const { return tokenizer_; }
  [[nodiscard]] std::vector<std::vector<float>> embed(const std::vector<Sequence>& texts) const;
  [[nodiscard]] std::vector<float> rerank(const std::vector<Sequence>& pairs) const;

 private:
  using Stamps = std::vector<std::pair<std::string, FileStamp>>;

  [[nodiscard]] static Stamps verify(const std::string& folder);
  void require_unchanged() const;

  std::size_t threads_;
  Stamps verified_;
  Tokenizer tokenizer_;
  Safetensors embedder_file_;
  Safetensors reranker_file_;
  BertWeights embedder_;
  BertWeights reranker_;
  ClassifierWeights classifier_;
};

}  // namespace annals::inference
