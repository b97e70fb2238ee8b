// Questions with known answers, planted among text that uses the same words.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "recall_lane/session_log.hpp"

namespace annals::bench {

struct Question {
  std::string text;
  std::string session;  // That holds the answer.
  bool is_quoted = false;
};

// For each question it plants, in this order: a passage with only some of its words; the answer,
// whose words are inflected or inside an identifier; and, for half of them, a later quotation of
// it.
class QuestionPlanter {
 public:
  static constexpr std::int64_t questions_in_all = 40;
  static constexpr std::int64_t passages_in_all = 3 * questions_in_all;

  QuestionPlanter(Random& random, Corpus& corpus);
  void plant_next(SessionLog& log);
  [[nodiscard]] const std::vector<Question>& planted() const { return planted_; }

 private:
  struct Topic {
    std::vector<std::string_view> terms;
    std::string answer;
  };

  Corpus* corpus_;
  std::vector<Topic> topics_;
  std::vector<Question> planted_;
  std::size_t passages_ = 0;
};

}  // namespace annals::bench
