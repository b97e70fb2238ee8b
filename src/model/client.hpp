// Runs the models in `annals-model`, so that the caller's program need not load their runtime.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace annals::model {

// For one thread at a time. The helper has the caller's priority, and ends with this object or
// with the caller's process.
//
// Only embed() and rerank() throw: an Error, if the helper is missing or has died, or a model is
// missing or damaged. `max_tokens` counts [CLS] and [SEP], and is brought within 8 to 512.
class Client {
 public:
  // Returns at once, while the helper loads the models.
  Client(const std::string& models_folder, std::size_t threads);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  // A unit vector of `dimensions` for each text. The other texts can change its last digits.
  [[nodiscard]] std::vector<std::vector<float>> embed(const std::vector<std::string>& texts,
                                                      std::size_t max_tokens);

  // A logit for each passage, from about -11 to 11; the higher, the better it answers the query.
  // `max_tokens` is for each pair. The passage is cut first, though not below a quarter of them.
  [[nodiscard]] std::vector<float> rerank(const std::string& query,
                                          const std::vector<std::string>& passages,
                                          std::size_t max_tokens);

 private:
  class Helper;
  std::unique_ptr<Helper> helper_;
};

}  // namespace annals::model
