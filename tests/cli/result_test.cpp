// What every operation gets from Result, whatever its own code says.
#include "ops/core/result.hpp"

#include <gmock/gmock.h>

#include "ops/output/json.hpp"

namespace annals::testing {
namespace {

struct PlainAnswer {
  std::string text;
};

struct UnfencedAnswer : PlainAnswer {
  static constexpr bool is_fenced = false;
};

struct WholeAnswer : PlainAnswer {
  static constexpr bool stays_whole = true;
};

ops::Json to_json(const PlainAnswer& answer) { return answer.text; }

ops::TextOutput to_text(const PlainAnswer& answer, const ops::Style& /*style*/) {
  return {.result = answer.text};
}

std::string text_for_model(const ops::Result& result, std::size_t max_characters = 0) {
  return result.text({}, redact::Destination::model, max_characters).result;
}

TEST(Result, IsFencedForAModelUnlessItSaysOtherwise) {
  EXPECT_THAT(text_for_model(PlainAnswer{"walrus\n"}),
              ::testing::HasSubstr(">>>\nwalrus\n<<<end history"));
  EXPECT_EQ(text_for_model(UnfencedAnswer{{"walrus\n"}}), "walrus\n");
  EXPECT_EQ(ops::Result(PlainAnswer{"walrus\n"}).text({}, redact::Destination::terminal).result,
            "walrus\n");
}

TEST(Result, ThatStaysWholeIsCutOnlyToAFrontendsOwnLimit) {
  const std::string text(100'000, 'x');
  EXPECT_LT(text_for_model(PlainAnswer{text}).size(), text.size());
  EXPECT_GT(text_for_model(WholeAnswer{{text}}).size(), text.size());
  EXPECT_LT(text_for_model(WholeAnswer{{text}}, 1000).size(), 2000);
}

}  // namespace
}  // namespace annals::testing
