#include "recall_lane/questions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace annals::bench {
namespace {

struct Wording {
  std::string_view question;
  std::string_view answer;
};

// The answer lacks some of the question's words.
constexpr auto wordings = std::to_array<Wording>({
    {"why did we move the {0} {1} out of the {2}?",
     "I moved the {0} {1} away, since each {2} kept its own stale copy and the {3} grew."},
    {"what was the reason that {0} {1} broke after the {2} upgrade",
     "It broke because {0}_{1} is now called before the {2} exists, which leaves no {3}."},
    {"how did we decide to handle a slow {0} in the {1} {2}?",
     "We decided that slow {0}s are handled last, so the {1} {2} never waits for a {3}."},
    {"where is the workaround for {0} and {1} clashing on {2}",
     "As a workaround, {2} now takes the {0} first and the {1} second, and logs the {3}."},
});

std::string filled(std::string_view wording, const std::vector<std::string_view>& terms) {
  return fmt::format(fmt::runtime(wording), terms[0], terms[1], terms[2], terms[3]);
}

}  // namespace

QuestionPlanter::QuestionPlanter(Random& random, Corpus& corpus)
    : corpus_(&corpus), topics_(questions_in_all) {
  for (Topic& topic : topics_) {
    while (topic.terms.size() < 4) {
      const std::string_view term = random.pick(Corpus::everyday_terms());
      if (std::ranges::find(topic.terms, term) == topic.terms.end()) topic.terms.push_back(term);
    }
  }
}

void QuestionPlanter::plant_next(SessionLog& log) {
  const std::size_t index = passages_ % topics_.size();
  const std::size_t stage = passages_++ / topics_.size();
  Topic& topic = topics_[index];
  const Wording& wording = wordings.at(index % wordings.size());
  const bool is_quoted = index / wordings.size() % 2 == 1;
  if (stage == 0) {
    log.add_prompt(
        filled("Please look at the {0} {1}, and then at the other {0} {1}.", topic.terms));
  } else if (stage == 1) {
    topic.answer = filled(wording.answer, topic.terms);
    const std::string before = corpus_->prose(200);
    log.add_reply(before + topic.answer + "\n" + corpus_->prose(200));
    planted_.push_back({filled(wording.question, topic.terms), log.id(), is_quoted});
  } else if (is_quoted) {
    log.add_shell_call("cat NOTES.md", topic.answer);
  }
}

}  // namespace annals::bench
