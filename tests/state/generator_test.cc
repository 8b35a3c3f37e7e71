#include "lampo/state/generator.h"

#include <cmath>
#include <map>

#include "lampo/state/sampler.h"
#include "tests/support/errors.h"
#include "tests/support/models.h"

namespace lampo {
namespace {

// The next token is the last digit of the sum of all so far.
Session SumsSession() {
  RegisterBuiltins();
  return Session(ParseModel(R"(
      <ir_version: 10, opset_import: ["" : 18]>
      sums (int64[batch, new] tokens, float[batch, past] old)
          => (float[batch, 10] scores, float[batch, all] joined)
          <int64[1] one = {1}, float ten = {10}, float[10] digits = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}> {
        numbers = Cast<to = 1>(tokens)
        joined = Concat<axis = 1>(old, numbers)
        sum = ReduceSum(joined, one)
        last = Mod<fmod = 1>(sum, ten)
        error = Sub(digits, last)
        distance = Abs(error)
        scores = Neg(distance)
      })"));
}

const std::vector<int64_t> kPrompt = {1, 2};

TEST(Generate, FindsTheCacheByWhatTheModelDoes) {
  EXPECT_THAT(Generate(SumsSession(), kPrompt, {.max_new_tokens = 5}), ElementsAre(3, 6, 2, 4, 8));
}

TEST(Generate, EndsAfterAStopTokenOrWhenTheCallerSays) {
  const Session session = SumsSession();
  EXPECT_THAT(Generate(session, kPrompt, {.stop_tokens = {9, 2}}), ElementsAre(3, 6, 2));
  EXPECT_THAT(Generate(session, kPrompt, {}, [](int64_t token) { return token != 6; }),
              ElementsAre(3, 6));
  EXPECT_THAT(Generate(session, kPrompt, {.max_new_tokens = 0}), ElementsAre());
}

TEST(Generator, GoesOnAfterACancelledToken) {
  const Session session = SumsSession();
  Generator generator(session, kPrompt, {.max_new_tokens = 2});
  EXPECT_EQ(generator.Next(), 3);
  const std::atomic<bool> terminate = true;
  EXPECT_NE(ErrorOf([&] { generator.Next({.terminate = &terminate}); }), "no error");
  EXPECT_EQ(generator.Next(), 6);
  EXPECT_EQ(generator.Next(), std::nullopt);
}

TEST(State, OutlivesAMoveOfItsSession) {
  Session session = SumsSession();
  State state(session);
  const Session moved = std::move(session);
  for (const int64_t token : {4, 5})
    state.Run({{"tokens", Tensor::From<int64_t>({1, 1}, {token})}});
  EXPECT_THAT(ToVector<float>(state.Get("old")), ElementsAre(4, 5));
}

// Draws from probabilities of 0.1, 0.4, 0, 0.2 and 0.3, and checks how often each token comes.
void ExpectShares(GenerateOptions options, const std::vector<double>& weights) {
  constexpr int kDraws = 20000;
  options.seed = 1;
  detail::Sampler sampler(options);
  std::vector<float> logits = {0.1f, 0.4f, 0, 0.2f, 0.3f};
  for (float& logit : logits) logit = std::log(logit) + 50;
  std::map<int64_t, double> counts;
  for (int i = 0; i < kDraws; ++i) ++counts[sampler.Pick(logits)];
  double total = 0;
  for (const double weight : weights) total += weight;
  for (int64_t token = 0; token < std::ssize(weights); ++token) {
    const double p = weights[token] / total;
    EXPECT_NEAR(counts[token], p * kDraws, 4 * std::sqrt(kDraws * p * (1 - p))) << token;
  }
}

TEST(Sampler, DrawsInProportion) {
  ExpectShares({}, {0, 1, 0, 0, 0});
  ExpectShares({.temperature = 1}, {1, 4, 0, 2, 3});
  ExpectShares({.temperature = 0.5}, {1, 16, 0, 4, 9});
  ExpectShares({.top_k = 2}, {0, 4, 0, 0, 3});
  ExpectShares({.top_k = 99}, {1, 4, 0, 2, 3});
  ExpectShares({.top_p = 0.75}, {0, 4, 0, 2, 3});
  ExpectShares({.top_p = 1e-9}, {0, 1, 0, 0, 0});
  ExpectShares({.top_k = 3, .top_p = 0.75}, {0, 4, 0, 0, 3});
  ExpectShares({.temperature = 0, .top_k = 3}, {0, 1, 0, 0, 0});
}

TEST(Sampler, TakesTheFirstLargestAndRefusesNan) {
  detail::Sampler sampler({});
  for (const size_t place : {0, 17, 31, 39}) {
    std::vector<float> logits(40, -1);
    logits[place] = logits[39] = 2;
    EXPECT_EQ(sampler.Pick(logits), static_cast<int64_t>(place));
    logits[0] = 3;
    logits[place] = NAN;
    EXPECT_THAT(ErrorOf([&] { sampler.Pick(logits); }), HasSubstr("is NaN"));
  }
  EXPECT_THAT(ErrorOf([&] { sampler.Pick(std::vector<float>(3, -INFINITY)); }),
              HasSubstr("minus infinity"));
}

}  // namespace
}  // namespace lampo
