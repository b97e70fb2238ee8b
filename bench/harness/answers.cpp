#include "harness/answers.hpp"

#include <utility>

namespace annals::bench {

AnswerOf members(Words names) {
  return [names = std::move(names)](json::Value output) {
    Rows rows;
    for (const std::string& name : names) rows.push_back(output[name].to_json());
    return rows;
  };
}

Trial trial_of(const TimedOutput& timed, const AnswerOf& answer_of) {
  json::Parser parser;
  return {timed.sample, answer_of(parser.parse(timed.output).root)};
}

Trial ask_annals(const Run& run, const std::string& home, const Words& arguments,
                 const AnswerOf& answer_of, const ProcessOptions& options) {
  return trial_of(run.annals(home, arguments, options), answer_of);
}

Engine annals_engine(const Run& run, const std::string& home, Words arguments, AnswerOf answer_of) {
  return {"annals",
          [&run, home, arguments = std::move(arguments), answer_of = std::move(answer_of)] {
            return ask_annals(run, home, arguments, answer_of);
          }};
}

}  // namespace annals::bench
