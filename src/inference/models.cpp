#include "inference/models.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "base/os/parallel.hpp"
#include "inference/encoder.hpp"
#include "model/checksums.hpp"

namespace annals::inference {
namespace {

static_assert(model::embedder.vocabulary.sha256 == model::reranker.vocabulary.sha256);

// Enough to repay the repacking of each weight matrix for a product, and few enough for the cache.
constexpr std::size_t batch_tokens = 1024;

struct Share {
  Batch batch;
  std::size_t tokens = 0;
};

// Batches of like size, as many for each thread: the longest sequence left joins the lightest.
std::vector<Share> share_out(const std::vector<Sequence>& sequences, std::size_t threads) {
  Batch longest_first;
  std::size_t tokens = 0;
  for (const Sequence& sequence : sequences) {
    longest_first.push_back(&sequence);
    tokens += sequence.tokens.size();
  }
  std::ranges::stable_sort(longest_first, std::greater(),
                           [](const Sequence* sequence) { return sequence->tokens.size(); });

  const std::size_t rounds = tokens / (threads * batch_tokens) + 1;
  std::vector<Share> shares(std::min(rounds * threads, sequences.size()));
  for (const Sequence* sequence : longest_first) {
    Share& lightest = *std::ranges::min_element(shares, {}, &Share::tokens);
    lightest.batch.push_back(sequence);
    lightest.tokens += sequence->tokens.size();
  }
  return shares;
}

// `run` gives a result for each sequence of a batch. They are returned in the sequences' order.
template <typename Result>
std::vector<Result> run_in_batches(const std::vector<Sequence>& sequences, std::size_t threads,
                                   const auto& run) {
  std::vector<Result> results(sequences.size());
  if (sequences.empty()) return results;
  const std::vector<Share> shares = share_out(sequences, threads);
  std::atomic<std::size_t> next = 0;
  run_on_threads(std::min(threads, shares.size()), [&](std::size_t /*thread*/) {
    Encoder encoder;
    for (std::size_t share = next++; share < shares.size(); share = next++) {
      const Batch& batch = shares[share].batch;
      std::vector<Result> of_batch = run(encoder, batch);
      for (std::size_t i = 0; i < batch.size(); ++i)
        results[batch[i] - sequences.data()] = std::move(of_batch[i]);
    }
  });
  return results;
}

std::string damage_to(const std::string& path, const model::ModelFile& file) {
  const auto stamp = stamp_of_file(path);
  if (!stamp) return "is missing";
  if (stamp->size == file.bytes) return "has the wrong checksum";
  return fmt::format("has {} bytes instead of {}", stamp->size, file.bytes);
}

}  // namespace

Models::Models(const std::string& folder, std::size_t threads)
    : threads_(threads),
      verified_(verify(folder)),
      tokenizer_(read_file(path_of(folder, model::embedder, model::embedder.vocabulary),
                           model::embedder.vocabulary.bytes)),
      embedder_file_(path_of(folder, model::embedder, model::embedder.weights)),
      reranker_file_(path_of(folder, model::reranker, model::reranker.weights)),
      embedder_(read_bert(embedder_file_, "")),
      reranker_(read_bert(reranker_file_, "bert.")),
      classifier_(read_classifier(reranker_file_)) {}

Models::Stamps Models::verify(const std::string& folder) {
  model::Checksums checksums(folder);
  if (!checksums.is_saved()) throw Error(ErrorCode::not_found, "the model is not installed");
  Stamps stamps;
  for (const model::Model& model : model::models) {
    for (const model::ModelFile& file : model.files()) {
      const std::string path = path_of(folder, model, file);
      const auto stamp = checksums.verify(model, file);
      if (!stamp) {
        checksums.try_to_save();
        throw Error(ErrorCode::damaged,
                    fmt::format("the model is damaged: {} {}", path, damage_to(path, file)));
      }
      stamps.emplace_back(path, *stamp);
    }
  }
  checksums.try_to_save();
  return stamps;
}

// A write to a mapped file shows through the mapping.
void Models::require_unchanged() const {
  for (const auto& [path, stamp] : verified_) {
    if (stamp_of_file(path) != stamp)
      throw Error(ErrorCode::damaged, fmt::format("{} changed while it was in use", path));
  }
}

std::vector<std::vector<float>> Models::embed(const std::vector<Sequence>& texts) const {
  auto vectors = run_in_batches<std::vector<float>>(
      texts, threads_,
      [&](Encoder& encoder, const Batch& batch) { return encoder.embed(embedder_, batch); });
  require_unchanged();
  return vectors;
}

std::vector<float> Models::rerank(const std::vector<Sequence>& pairs) const {
  auto scores = run_in_batches<float>(pairs, threads_, [&](Encoder& encoder, const Batch& batch) {
    return encoder.classify(reranker_, classifier_, batch);
  });
  require_unchanged();
  return scores;
}

}  // namespace annals::inference
