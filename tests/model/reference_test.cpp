// Our tokens, vectors and scores against those that tests/oracles/model_reference.py recorded.
#include <gmock/gmock.h>

#include "base/json.hpp"
#include "base/text.hpp"
#include "inference/tokenizer.hpp"
#include "model/client.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace annals::testing {
namespace {

using ::testing::FloatNear;
using ::testing::Pointwise;

struct Example {
  std::string text;
  std::size_t max_tokens = 0;
  std::vector<inference::Token> tokens;
  std::vector<float> vector;  // May be empty.
  std::string query;          // Only a pair has this, and a score.
  double score = 0;
};

std::vector<Example> read_examples() {
  std::vector<Example> examples;
  json::Parser parser;
  const std::string lines = read_fixture("model/reference.jsonl");
  for (const std::string_view line : split(lines, '\n')) {
    const json::Value record = parser.parse(line).root;
    if (!record["tokens"].exists()) continue;
    Example example{
        .text = std::string(record["text"].text()),
        .max_tokens = static_cast<std::size_t>(record["max_tokens"].integer().value_or(0)),
        .query = std::string(record["query"].text()),
        .score = record["score"].number().value_or(0)};
    for (const json::Value token : record["tokens"].items())
      example.tokens.push_back(static_cast<inference::Token>(token.integer().value_or(0)));
    for (const json::Value value : record["vector"].items())
      example.vector.push_back(static_cast<float>(value.number().value_or(0)));
    examples.push_back(std::move(example));
  }
  return examples;
}

struct ModelReference : ::testing::Test {
  void SetUp() override { INSTALL_MODELS_OR_SKIP(store.root()); }

  [[nodiscard]] std::string vocabulary() const {
    return read_whole(path_of(folder, model::embedder, model::embedder.vocabulary));
  }

  Scratch store;
  std::string folder = model::models_folder(store.root());
  std::vector<Example> examples = read_examples();
};

TEST_F(ModelReference, TokensAreTheSame) {
  const inference::Tokenizer tokenizer(vocabulary());
  ASSERT_GT(examples.size(), 20);
  for (const Example& example : examples) {
    const inference::Sequence sequence =
        example.query.empty()
            ? tokenizer.encode(example.text, example.max_tokens)
            : tokenizer.encode_pair(example.query, example.text, example.max_tokens);
    EXPECT_EQ(sequence.tokens, example.tokens) << example.text;
  }
}

TEST_F(ModelReference, VectorsAreTheSameAloneAndAmongOthers) {
  model::Client client(folder, 2);
  std::erase_if(examples, [](const Example& example) { return example.vector.empty(); });
  for (const Example& example : examples) {
    EXPECT_THAT(client.embed({example.text}, example.max_tokens).at(0),
                Pointwise(FloatNear(2e-5), example.vector))
        << example.text;
  }
  std::erase_if(examples, [](const Example& example) { return example.max_tokens != 512; });
  ASSERT_GT(examples.size(), 5);
  // Enough of them for each thread to get several batches.
  std::vector<std::string> texts(4 * examples.size());
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = examples[i % examples.size()].text;
  const auto vectors = client.embed(texts, 512);
  for (std::size_t i = 0; i < texts.size(); ++i)
    EXPECT_THAT(vectors.at(i), Pointwise(FloatNear(2e-5), examples[i % examples.size()].vector));
}

TEST_F(ModelReference, ScoresAreTheSameAloneAndAmongOthers) {
  model::Client client(folder, 1);
  std::erase_if(examples, [](const Example& example) { return example.query.empty(); });
  std::vector<std::string> passages;
  std::vector<float> scores;
  for (const Example& example : examples) {
    EXPECT_NEAR(client.rerank(example.query, {example.text}, example.max_tokens).at(0),
                example.score, 1e-3);
    if (example.query != examples[0].query || example.max_tokens != 512) continue;
    passages.push_back(example.text);
    scores.push_back(static_cast<float>(example.score));
  }
  ASSERT_GT(passages.size(), 3);
  EXPECT_THAT(client.rerank(examples[0].query, passages, 512), Pointwise(FloatNear(1e-3), scores));
}

TEST_F(ModelReference, ALongQueryLeavesThePassageAQuarter) {
  const inference::Tokenizer tokenizer(vocabulary());
  const std::string long_text(200, '?');
  const inference::Sequence pair = tokenizer.encode_pair(long_text, long_text, 43);
  EXPECT_EQ(pair.tokens.size(), 43);
  EXPECT_EQ(pair.first_segment, 32);
}

}  // namespace
}  // namespace annals::testing
