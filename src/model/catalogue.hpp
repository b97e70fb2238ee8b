// The two models that search can use, and where a store keeps them:
//
//   models/all-MiniLM-L6-v2/       model.safetensors, vocab.txt
//   models/ms-marco-MiniLM-L6-v2/  model.safetensors, vocab.txt
//   models/checksums               written last; without it, nothing is installed
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace annals::model {

inline constexpr std::size_t dimensions = 384;
// The most tokens that either model reads at once, [CLS] and [SEP] included.
inline constexpr std::size_t max_sequence_tokens = 512;

struct ModelFile {
  std::string_view name;
  std::int64_t bytes = 0;
  std::string_view sha256;
};

struct Model {
  std::string_view publisher;
  std::string_view name;
  std::string_view revision;  // A commit of its repository on Hugging Face.
  ModelFile weights;
  ModelFile vocabulary;

  [[nodiscard]] constexpr std::array<ModelFile, 2> files() const { return {vocabulary, weights}; }
  [[nodiscard]] constexpr std::int64_t bytes() const { return vocabulary.bytes + weights.bytes; }
  [[nodiscard]] std::string repository() const;  // PUBLISHER/NAME
};

inline constexpr ModelFile bert_vocabulary{
    .name = "vocab.txt",
    .bytes = 231'508,
    .sha256 = "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"};

inline constexpr Model embedder{
    .publisher = "sentence-transformers",
    .name = "all-MiniLM-L6-v2",
    .revision = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    .weights = {.name = "model.safetensors",
                .bytes = 90'868'376,
                .sha256 = "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
    .vocabulary = bert_vocabulary};

inline constexpr Model reranker{
    .publisher = "cross-encoder",
    .name = "ms-marco-MiniLM-L6-v2",
    .revision = "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    .weights = {.name = "model.safetensors",
                .bytes = 90'870'598,
                .sha256 = "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"},
    .vocabulary = bert_vocabulary};

inline constexpr std::array models{embedder, reranker};

[[nodiscard]] std::string models_folder(const std::string& store_folder);
[[nodiscard]] std::string path_of(const std::string& folder, const Model& model,
                                  const ModelFile& file);

enum class ModelState : std::uint8_t { missing, installed, damaged };

// These read no model: they go by the files' sizes, and by what was found when each was last
// hashed.
[[nodiscard]] ModelState state_of_model(const std::string& folder, const Model& model);
[[nodiscard]] ModelState state_of_models(const std::string& folder);

enum class Rehash : std::uint8_t { all_files, changed_files };

// Compares checksums, and records the result for state_of_models(). All files take about a second.
[[nodiscard]] ModelState check_models(const std::string& folder, Rehash rehash = Rehash::all_files);

// Vectors can be compared only if they were made under the same version.
[[nodiscard]] Hash embedding_version();

// An error whose hint is to install the models.
[[nodiscard]] Error model_error(ErrorCode code, const std::string& cause);

}  // namespace annals::model
