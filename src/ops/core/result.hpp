// What an operation returns, with its type erased, so that frontends know no operation's result.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "ops/output/text.hpp"
#include "redact/output.hpp"

namespace annals::ops {

// One line. Bytes that are not UTF-8, as a path may hold, are replaced.
[[nodiscard]] std::string serialise(const nlohmann::ordered_json& json);
// The end of an object whose first members went to the client's stream. It is JSON already.
struct RestOfObject {
  std::string text;
};
[[nodiscard]] inline std::string serialise(RestOfObject rest) { return std::move(rest.text); }
// Adds the member "notices" to a serialised object, if there are any.
[[nodiscard]] std::string with_notices(std::string object, const std::vector<std::string>& notices);
// {"error": {"code": ..., "message": ..., "hint": ...}}
[[nodiscard]] std::string error_json(const Error& error);

// Made from any struct that has these two functions in its own namespace:
//
//   Json to_json(const Answer&);
//   TextOutput to_text(const Answer&, const Style&);
//
// The struct may also have these members:
//
//   is_fenced = false    Its text goes to a model as it is. By default it is cut to size and marked
//                        as data, because others wrote what is stored.
//   stays_whole = true   Its text is fenced, but not cut to the usual size.
//   int exit_status()    The command has an answer, and yet may have failed.
class Result {
 public:
  template <class Answer>
  Result(Answer answer) : answer_(std::make_unique<Holder<Answer>>(std::move(answer))) {
    const Answer& held = static_cast<const Holder<Answer>&>(*answer_).answer;
    if constexpr (requires { &Answer::is_fenced; }) is_fenced_ = held.is_fenced;
    if constexpr (requires { &Answer::stays_whole; }) stays_whole_ = held.stays_whole;
    if constexpr (requires { &Answer::exit_status; }) exit_status_ = held.exit_status();
  }

  // One object, on one line.
  [[nodiscard]] std::string json() const { return answer_->json(); }
  // For a model, the text is fenced and cut to `max_characters`; zero is the usual size.
  [[nodiscard]] TextOutput text(const Style& style, redact::Destination destination,
                                std::size_t max_characters = 0) const;
  [[nodiscard]] int exit_status() const { return exit_status_; }

 private:
  struct AnyAnswer {
    virtual ~AnyAnswer() = default;
    [[nodiscard]] virtual std::string json() const = 0;
    [[nodiscard]] virtual TextOutput text(const Style& style) const = 0;
  };

  template <class Answer>
  struct Holder final : AnyAnswer {
    explicit Holder(Answer given) : answer(std::move(given)) {}
    [[nodiscard]] std::string json() const override { return serialise(to_json(answer)); }
    [[nodiscard]] TextOutput text(const Style& style) const override {
      return to_text(answer, style);
    }

    Answer answer;
  };

  std::unique_ptr<AnyAnswer> answer_;
  bool is_fenced_ = true;
  bool stays_whole_ = false;
  int exit_status_ = 0;
};

}  // namespace annals::ops
