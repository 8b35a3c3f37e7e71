#include "lampo/cpu/attention.h"

#include <array>
#include <limits>
#include <memory>

#include "lampo/base/format.h"
#include "lampo/cpu/scratch.h"
#include "tests/cpu/every_target.h"
#include "tests/cpu/matrix_checks.h"
#include "tests/support/errors.h"

namespace lampo::cpu {
namespace {

constexpr float kLowestFloat = std::numeric_limits<float>::lowest();

// One row of the output from the unfused formula. The mask is added in floats, as a model would:
// the lowest float then swallows the product.
std::vector<double> UnfusedRow(const AttentionArgs& args, int64_t batch, int64_t head,
                               int64_t row) {
  const int64_t key_head = head / (args.heads / args.key_heads);
  std::vector<double> weights(args.keys);
  double max = -kInf;
  for (int64_t j = 0; j < args.keys; ++j) {
    ExactSum product;
    product.Add(args.query.Row(batch, head, row), 1, args.key.Row(batch, key_head, j), 1,
                args.head_size);
    auto score = static_cast<float>(args.scale * product.value);
    const ScoreFill& fill = args.fill;
    if (fill.condition.data != nullptr &&
        fill.condition.Row(batch, head, row)[fill.repeats_along_keys ? 0 : j] == fill.where) {
      score = fill.score;
    }
    if (args.mask.data != nullptr) {
      score += args.mask.Row(batch, head, row)[args.mask_repeats_along_keys ? 0 : j];
    }
    weights[j] = score;
    max = std::max<double>(max, score);
  }
  std::vector<double> output(args.value_size);
  if (max == -kInf && args.zero_fully_masked_rows) return output;
  double sum = 0;
  for (double& weight : weights) sum += weight = std::exp(weight - max);
  double* out = output.data();
  for (int64_t j = 0; j < args.keys; ++j) {
    const double weight = args.zero_nan_weights && std::isnan(sum) ? 0 : weights[j] / sum;
    const float* value = args.value.Row(batch, key_head, j);
    for (int64_t i = 0; i < args.value_size; ++i) out[i] += weight * value[i];
  }
  return output;
}

// Random operands laid out as [batch, position, head, element], with keys and values interleaved.
struct AttentionProblem {
  AttentionProblem(Random& random, const AttentionArgs& sizes)
      : args(sizes),
        query(random.Floats(args.batch * args.queries * args.heads * args.head_size)),
        key_value(random.Floats(args.batch * args.keys * args.key_heads *
                                (args.head_size + args.value_size))) {
    const int64_t query_row = args.heads * args.head_size;
    const int64_t pair = args.head_size + args.value_size;
    const int64_t key_row = args.key_heads * pair;
    args.scale = 3 / std::sqrt(static_cast<float>(args.head_size + 1));
    args.query = {query.data(), args.queries * query_row, args.head_size, query_row};
    args.key = args.value = {key_value.data(), args.keys * key_row, pair, key_row};
    args.value.data += args.head_size;
  }

  // Gives every batch and head the mask `value(query, key)`.
  void SetMask(const std::function<float(int64_t, int64_t)>& value) {
    mask.resize(args.queries * args.keys);
    for (int64_t i = 0; i < std::ssize(mask); ++i) mask[i] = value(i / args.keys, i % args.keys);
    args.mask = {mask.data(), 0, 0, args.keys};
  }

  void Check() {
    SCOPED_TRACE(Format("{} queries, {} keys, sizes {} and {}", args.queries, args.keys,
                        args.head_size, args.value_size));
    const int64_t row = args.heads * args.value_size;
    const std::vector<float> result =
        WithScratch(kAttentionScratch, [&](ThreadPool& pool, std::byte* scratch) {
          GuardedBuffer<> output(args.batch * args.queries * row);
          args.output = {output.data(), args.queries * row, args.value_size, row};
          Attention(args, pool, scratch);
          return output.ToVector();
        });
    std::vector<double> expected;
    for (int64_t i = 0; i < args.batch * args.queries * args.heads; ++i) {
      const int64_t position = i / args.heads;
      const auto part =
          UnfusedRow(args, position / args.queries, i % args.heads, position % args.queries);
      expected.insert(expected.end(), part.begin(), part.end());
    }
    // An output is a mean of values below 1, whose weights inherit the rounding of scores below 16.
    EXPECT_TRUE(AllNear(result, expected, 2 * 16 * 0x1p-24, 0));
  }

  AttentionArgs args;
  FencedFloats query;
  FencedFloats key_value;
  std::vector<float> mask;
};

AttentionArgs OneHead(int64_t queries, int64_t keys, int64_t head_size, int64_t value_size) {
  return {.queries = queries, .keys = keys, .head_size = head_size, .value_size = value_size};
}

}  // namespace

TEST_P(OnEveryTarget, AttentionMatchesTheFormulaForAnyShapeAndBroadcastMask) {
  Random random(1);
  for (int i = 0; i < 40; ++i) {
    const int64_t key_heads = random.Int(1, 2);
    AttentionProblem problem(
        random, {random.Int(1, 2), key_heads * random.Int(1, 2), key_heads, random.Int(1, 14),
                 random.Int(1, 40), random.Int(1, 20), random.Int(1, 35)});
    AttentionArgs& args = problem.args;
    args.mask_repeats_along_keys = random.Int(0, 3) == 0;
    int64_t size = args.mask_repeats_along_keys ? 1 : args.keys;
    const auto stride = [&](int64_t count) {
      return random.Int(0, 1) == 0 ? 0 : std::exchange(size, size * count);
    };
    args.mask.row_stride = stride(args.queries);
    args.mask.head_stride = stride(args.heads);
    args.mask.batch_stride = stride(args.batch);
    const FencedFloats mask(random.Floats(size, -3, 3));
    if (i % 4 != 0) args.mask.data = mask.data();
    problem.Check();
  }
}

TEST_P(OnEveryTarget, AttentionMatchesTheFormulaAcrossBlocks) {
  Random random(2);
  AttentionProblem(random, OneHead(13, 600, 16, 20)).Check();
  AttentionProblem(random, OneHead(2, 600, 32, 32)).Check();
  AttentionProblem(random, OneHead(610, 33, 8, 12)).Check();
  AttentionProblem(random, OneHead(5, 100, 500, 450)).Check();
  AttentionProblem(random, OneHead(41, 17, kMaxAttentionHeadSize, kMaxAttentionHeadSize)).Check();
}

TEST_P(OnEveryTarget, OneQueryMatchesTheFormula) {
  Random random(9);
  // The last has more scores than fit at once.
  const AttentionArgs sizes[] = {{1, 1, 1, 1, 1, 16, 16},
                                 {1, 9, 3, 1, 203, 32, 16},
                                 {2, 2, 2, 1, 770, 16, 32},
                                 {1, 7, 7, 1, 14, 16, 16},
                                 {1, 128, 2, 1, 401, 16, 16}};
  for (const AttentionArgs& each : sizes) {
    AttentionProblem problem(random, each);
    const FencedFloats mask(random.Floats(each.heads * each.keys, -3, 3));
    const auto condition = std::make_unique<bool[]>(each.keys);
    for (int64_t j = 0; j < each.keys; ++j) condition[j] = j % 3 == 1;
    problem.args.mask = {mask.data(), 0, each.keys, 0};
    if (each.heads % 2 == 1) problem.args.fill = {{condition.get(), 0, 0, 0}, false, true, -2};
    problem.Check();
  }
  AttentionProblem hidden(random, {1, 2, 2, 1, 9, 16, 16});
  hidden.args.zero_fully_masked_rows = true;
  hidden.SetMask([](int64_t, int64_t) { return -kInf; });
  hidden.Check();
}

TEST_P(OnEveryTarget, AttentionMatchesTheFormulaWhereTheMaskHidesKeys) {
  Random random(3);
  for (const float hidden : {-kInf, kLowestFloat}) {
    AttentionProblem causal(random, OneHead(100, 300, 4, 4));
    causal.SetMask([&](int64_t i, int64_t j) { return j > 3 * i ? hidden : 0; });
    causal.Check();
    AttentionProblem padded(random, OneHead(7, 600, 4, 4));
    padded.SetMask([&](int64_t i, int64_t j) { return j < 270 || j > 300 + i ? hidden : 0; });
    padded.Check();
  }
}

TEST_P(OnEveryTarget, AFullyMaskedRowIsNanOrZeroOrTheMeanAsInTheFormula) {
  Random random(4);
  for (const bool zeros : {false, true}) {
    for (const int64_t queries : {3, 9}) {
      AttentionProblem problem(random, OneHead(queries, 270, 4, 5));
      problem.args.zero_fully_masked_rows = zeros;
      problem.SetMask([](int64_t i, int64_t j) {
        if (i == 1) return -kInf;
        return i == 2 || j > 5 ? kLowestFloat : 0;
      });
      problem.Check();
    }
  }
}

TEST_P(OnEveryTarget, AHiddenKeyStillCountsWhereTheFormulaSaysSo) {
  Random random(5);
  constexpr int64_t kLastKey = 99 * 8;
  const std::pair<int64_t, float> spoilers[] = {
      {kLastKey, kNan}, {kLastKey + 4, kInf}, {kLastKey, 1e9f}};
  for (const auto& [index, value] : spoilers) {
    AttentionProblem problem(random, OneHead(8, 100, 4, 4));
    problem.SetMask([](int64_t, int64_t j) { return j > 5 ? -1e4f : 0; });
    problem.key_value[index] = value;
    problem.Check();
  }
}

TEST_P(OnEveryTarget, AFilledScoreIgnoresItsProduct) {
  Random random(7);
  constexpr int64_t kQueries = 8;
  constexpr int64_t kKeys = 275;
  std::array<bool, kQueries * kKeys> condition;
  for (const bool where : {false, true}) {
    for (const bool repeats : {false, true}) {
      for (bool& flag : condition) flag = random.Int(0, 1) == 0;
      AttentionProblem problem(random, OneHead(kQueries, kKeys, 4, 4));
      problem.args.fill = {{condition.data(), 0, 0, kKeys}, repeats, where, -2};
      problem.SetMask([](int64_t i, int64_t j) { return j > 260 + i ? -kInf : 0; });
      problem.key_value[8] = kNan;
      problem.Check();
    }
  }
}

TEST_P(OnEveryTarget, NanWeightsBecomeZerosThatStillMultiplyTheValues) {
  Random random(8);
  AttentionProblem problem(random, OneHead(7, 270, 4, 5));
  problem.args.zero_nan_weights = true;
  problem.SetMask([](int64_t i, int64_t j) {
    if (i == 1) return -kInf;
    if (i == 3 && j == 2) return kNan;
    return i == 5 && j == 260 ? kInf : 0;
  });
  problem.Check();
  problem.key_value[6] = kInf;
  problem.Check();
}

TEST_P(OnEveryTarget, AttentionAcceptsEmptySizes) {
  Random random(6);
  AttentionProblem(random, OneHead(5, 0, 4, 4)).Check();
  AttentionProblem(random, OneHead(0, 5, 4, 4)).Check();
  AttentionProblem(random, OneHead(5, 5, 0, 4)).Check();
  AttentionProblem(random, OneHead(5, 5, 4, 0)).Check();
}

TEST(Attention, OversizedOrUnevenHeadsAreRefused) {
  const auto error = [](const AttentionArgs& args) {
    return ErrorOf([&] { Attention(args, ThreadPool::Serial(), nullptr); });
  };
  EXPECT_THAT(error(OneHead(1, 1, 1025, 1)), HasSubstr("up to 1024 elements"));
  EXPECT_THAT(error({1, 3, 2, 1, 1, 1, 1}), HasSubstr("must divide the 3 query heads"));
}

}  // namespace lampo::cpu
