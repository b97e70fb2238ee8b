#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/os/parallel.hpp"
#include "base/text.hpp"
#include "harness/driver.hpp"
#include "harness/random.hpp"
#include "model_lane/lane.hpp"

namespace annals::bench {
namespace {

using Texts = std::vector<std::string>;

constexpr int embedded_tokens = 256;  // As in the driver.

// Texts 0 and 1 differ by a word, as do 2 and 3, and so on. None needs escaping in JSON.
Texts twin_texts(std::size_t count, std::size_t fewest_words, std::size_t most_words) {
  const std::vector<std::string_view> vocabulary = split(
      "pool client leak checkout retry timeout migration column index cache branch commit parser "
      "token socket thread deadlock schema invoice discount cart payment browser button layout "
      "font compiler linker warning docker image volume certificate proxy password backup snapshot "
      "queue worker calendar timezone currency rounding email template upload thumbnail video "
      "placeOrder src/db/pool.ts ECONNREFUSED 5432 max_retries",
      ' ');
  Random random(1);
  Texts texts;
  while (texts.size() < count) {
    Texts topic(6);
    for (std::string& word : topic) word = random.pick(vocabulary);
    Texts words(random.between(fewest_words, most_words));
    for (std::string& word : words) word = random.pick(topic);
    texts.push_back(join(words, " "));
    texts.push_back(texts.back() + " again");
  }
  return texts;
}

std::string as_json_texts(const Texts& texts) {
  return fmt::format(R"(["{}"])", join(texts, R"(",")"));
}

std::vector<double> numbers_in(json::Value array) {
  std::vector<double> numbers;
  for (const json::Value item : array.items()) numbers.push_back(item.number().value_or(0));
  return numbers;
}

// For each vector, the number of the nearest other. Engines that round differently still agree.
Rows nearest_neighbours(json::Value answer) {
  std::vector<std::vector<double>> vectors;
  for (const json::Value vector : answer.items()) vectors.push_back(numbers_in(vector));
  Rows rows;
  for (const std::vector<double>& vector : vectors) {
    const auto nearest = std::ranges::max_element(vectors, {}, [&](const auto& other) {
      if (&other == &vector || other.size() != vector.size()) return -1.0;
      return std::inner_product(vector.begin(), vector.end(), other.begin(), 0.0);
    });
    rows.push_back(std::to_string(nearest - vectors.begin()));
  }
  return rows;
}

// The whole process, from its start. `read_answer` is given its last answer.
Engine model_helper(const Run& run, const std::string& models, const std::string& requests,
                    Rows (*read_answer)(json::Value)) {
  const Command command{.words = {fmt::format("{}/libexec/annals/annals-model",
                                              parent_folder(parent_folder(run.options().program))),
                                  models, std::to_string(core_count())},
                        .input_path = run.folder() + "/requests"};
  write_file_atomically(command.input_path, requests);
  return {"annals", [command, read_answer, folder = run.folder()] {
            const TimedOutput timed = time_process(command, folder);
            json::Parser parser;
            const json::Value answer = parser.parse(last_line(timed.output)).root;
            if (answer["error"].exists())
              throw Error(ErrorCode::io, std::string(answer["error"]["message"].text()));
            return Trial{timed.sample, read_answer(answer)};
          }};
}

Engine onnx_runtime(std::string name, Driver& driver, std::string_view file, const Texts& texts) {
  const std::string request =
      fmt::format(R"({{"query":"{}","parameters":{}}})", file, as_json_texts(texts));
  return {.name = std::move(name),
          .run =
              [&driver, request] {
                const json::Value answer = driver.ask(request);
                return Trial{{.wall_ms = answer["ms"].number().value_or(0)},
                             nearest_neighbours(answer["answers"])};
              },
          .is_whole_process = false};
}

void measure_embedding(Run& run, const std::string& models) {
  const Texts texts = twin_texts(run.options().is_full_scale ? 256 : 8, 20, 100);
  Rows twins;
  for (std::size_t text = 0; text < texts.size(); ++text) twins.push_back(std::to_string(text ^ 1));

  const std::string request = fmt::format("Embedding {} texts", texts.size());
  const std::string line =
      fmt::format("{{\"embed\":{},\"max_tokens\":{}}}\n", as_json_texts(texts), embedded_tokens);
  Contest contest{request, twins, {model_helper(run, models, line, [](json::Value answer) {
                    return nearest_neighbours(answer["vectors"]);
                  })}};
  std::optional<Driver> driver;
  if (const std::string peer = run.peer("onnxruntime"); !peer.empty()) {
    driver.emplace(peer, run.folder() + "/onnxruntime");
    contest.engines.push_back(onnx_runtime("onnxruntime", *driver, "model.onnx", texts));
    contest.engines.push_back(
        onnx_runtime("onnxruntime, 8-bit", *driver, "model_quantized.onnx", texts));
  }
  run.hold_slow(contest);
  constexpr double least_share_of_its_rate = 0.7;
  run.add_ratio("Time to embed over ONNX Runtime's", {request, "annals"}, {request, "onnxruntime"},
                run.at_full_scale(1 / least_share_of_its_rate));
  run.add_ratio("Time to embed over ONNX Runtime's with 8-bit weights", {request, "annals"},
                {request, "onnxruntime, 8-bit"}, std::nullopt);
}

void measure_question(Run& run, const std::string& models) {
  const std::string query = "why did the walrus leave the lighthouse";
  constexpr std::size_t answering_passage = 5;
  Texts passages = twin_texts(12, 128, 128);
  passages[answering_passage].insert(0, "The walrus left the lighthouse because it was hungry. ");
  const std::string requests = fmt::format(
      "{{\"embed\":[\"{0}\"]}}\n{{\"query\":\"{0}\",\"rerank\":{1},\"max_tokens\":128}}\n", query,
      as_json_texts(passages));
  run.hold_slow({"Starting, embedding a query and reranking 1,536 tokens",
                 Rows{std::to_string(answering_passage)},
                 {model_helper(run, models, requests, [](json::Value answer) {
                   const std::vector<double> scores = numbers_in(answer["scores"]);
                   return Rows{std::to_string(std::ranges::max_element(scores) - scores.begin())};
                 })}});
}

}  // namespace

void run_model_lane(Run& run) {
  if (run.options().data.empty())
    throw Error(ErrorCode::usage, "the model lane needs --data, with a store's models folder");
  run.report().conditions.emplace_back(
      "Both use every core and tokenize for themselves. Annals is timed from the start of its "
      "process; ONNX Runtime has loaded the model already, and gets batches of like length.");
  const std::string models = real_path(run.options().data);
  measure_embedding(run, models);
  measure_question(run, models);
}

}  // namespace annals::bench
