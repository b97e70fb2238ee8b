#include "inference/serve.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <optional>
#include <thread>

#include "base/json.hpp"
#include "base/os/parallel.hpp"
#include "inference/models.hpp"

namespace annals::inference {
namespace {

// The end of the input would be noticed only after the request in hand, which may be long.
void end_with_the_caller() {
  std::thread([] {
    pollfd output{.fd = STDOUT_FILENO, .events = 0};  // Hang-ups and errors are always reported.
    if (poll(&output, 1, -1) > 0 && (output.revents & (POLLHUP | POLLERR)) != 0) _exit(0);
  }).detach();
}

std::vector<Sequence> sequences_of(const Tokenizer& tokenizer, json::Value request,
                                   json::Value texts) {
  constexpr std::int64_t fewest = 8;
  constexpr std::int64_t most = model::max_sequence_tokens;
  const auto max_tokens = static_cast<std::size_t>(
      std::clamp(request["max_tokens"].integer().value_or(most), fewest, most));
  const json::Value query = request["query"];
  std::vector<Sequence> sequences;
  for (const json::Value text : texts.items()) {
    sequences.push_back(query.exists()
                            ? tokenizer.encode_pair(query.text(), text.text(), max_tokens)
                            : tokenizer.encode(text.text(), max_tokens));
  }
  return sequences;
}

std::string json_array(const auto& items) { return fmt::format("[{}]", fmt::join(items, ",")); }

std::string answer(const Models& models, json::Value request) {
  std::vector<std::string> rows;
  if (const json::Value texts = request["embed"]; texts.is_array()) {
    for (const auto& vector : models.embed(sequences_of(models.tokenizer(), request, texts)))
      rows.push_back(json_array(vector));
    return fmt::format(R"({{"vectors":{}}})", json_array(rows));
  }
  if (const json::Value texts = request["rerank"]; texts.is_array() && request["query"].is_text()) {
    const auto scores = models.rerank(sequences_of(models.tokenizer(), request, texts));
    return fmt::format(R"({{"scores":{}}})", json_array(scores));
  }
  if (const json::Value texts = request["tokenize"]; texts.is_array()) {
    for (const Sequence& sequence : sequences_of(models.tokenizer(), request, texts))
      rows.push_back(json_array(sequence.tokens));
    return fmt::format(R"({{"tokens":{}}})", json_array(rows));
  }
  throw Error(ErrorCode::usage, "a request is for embed, tokenize, or rerank with a query");
}

std::string error_answer(ErrorCode code, std::string_view message) {
  const nlohmann::json error{{"error", {{"code", name_of(code)}, {"message", message}}}};
  return error.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// What `work` returns, or the answer that reports its failure.
std::string or_error_answer(const auto& work) {
  try {
    return work();
  } catch (const Error& error) {
    return error_answer(error.code(), error.what());
  } catch (const std::exception& error) {
    return error_answer(ErrorCode::internal, fmt::format("the model failed: {}", error.what()));
  }
}

}  // namespace

void serve(const std::string& models_folder, std::size_t threads) {
  end_with_the_caller();
  std::optional<Models> models;
  const std::string failure_to_load = or_error_answer([&] {
    run_on_threads(2, [&](std::size_t thread) {
      if (thread == 0) {
        Kernels::warm_up();
      } else {
        models.emplace(models_folder, threads);
      }
    });
    return std::string();
  });

  std::ios::sync_with_stdio(false);
  json::Parser parser;
  for (std::string line; std::getline(std::cin, line);) {
    const auto answer_line = [&] {
      return models ? answer(*models, parser.parse(line).root) : failure_to_load;
    };
    std::cout << or_error_answer(answer_line) << '\n' << std::flush;
  }
}

}  // namespace annals::inference
