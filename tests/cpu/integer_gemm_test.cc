#include "lampo/cpu/integer_gemm.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "tests/cpu/every_target.h"
#include "tests/cpu/guarded_buffer.h"

namespace lampo::cpu {
namespace {

// Extremes are what a saturating instruction gets wrong. Each spread picks another kernel for B.
enum class Spread { kManyExtremes, kFewExtremes, kSmallAndFewExtremes };

struct RandomCodes {
  RandomCodes(Random& random, int64_t rows, int64_t columns, int64_t lines, Spread spread)
      : is_signed(random.Int(0, 1) == 1), transposed(random.Int(0, 3) == 0) {
    stride = (transposed ? rows : columns) + random.Int(0, 3);
    const int64_t flip = is_signed ? 0x80 : 0;
    const int64_t reach = spread == Spread::kSmallAndFewExtremes ? 36 : 64;
    while (std::ssize(bytes) < (transposed ? columns : rows) * stride + 1) {
      const bool extreme = random.Int(0, spread == Spread::kManyExtremes ? 1 : 400) == 0;
      const int64_t code = extreme ? 255 * random.Int(0, 1) : 128 + random.Int(-reach, reach);
      bytes.push_back(static_cast<uint8_t>(code ^ flip));
    }
    const int64_t kind = random.Int(0, 3);
    if (kind == 1) zero_bytes.push_back(static_cast<uint8_t>(128 ^ flip));
    for (int64_t i = 0; kind >= 2 && i < (kind == 2 ? 1 : lines); ++i) {
      zero_bytes.push_back(static_cast<uint8_t>(random.Int(0, 255)));
    }
  }

  ByteView view() const {
    return {bytes.data(), transposed ? 1 : stride, transposed ? stride : 1, is_signed};
  }
  ZeroPoints zeros() const {
    return {zero_bytes.empty() ? nullptr : zero_bytes.data(), zero_bytes.size() > 1};
  }
  int64_t Centred(int64_t row, int64_t column, int64_t line) const {
    const auto value = [&](uint8_t byte) { return is_signed && byte > 127 ? byte - 256 : byte; };
    const int zero = zero_bytes.empty() ? 0 : value(zero_bytes[zero_bytes.size() > 1 ? line : 0]);
    return value(bytes[transposed ? column * stride + row : row * stride + column]) - zero;
  }

  bool is_signed;
  bool transposed;
  int64_t stride;
  std::vector<uint8_t> bytes;
  std::vector<uint8_t> zero_bytes;
};

std::byte* IntegerScratch() {
  alignas(kAlignment) static std::byte scratch[3 * kIntegerGemmScratch];
  return scratch;
}

void CheckIntegerGemm(Random& random, int64_t m, int64_t n, int64_t k, Spread spread) {
  static ThreadPool three(3);
  const RandomCodes a(random, m, k, m, Spread::kManyExtremes);
  const RandomCodes b(random, k, n, n, spread);
  std::vector<int32_t> bias(n);
  for (int32_t& value : bias) value = static_cast<int32_t>(random.Int(INT32_MIN, INT32_MAX));
  std::vector<int32_t> expected;
  for (int64_t i = 0; i < m; ++i) {
    for (int64_t j = 0; j < n; ++j) {
      int64_t sum = bias[j];
      for (int64_t p = 0; p < k; ++p) sum += a.Centred(i, p, i) * b.Centred(p, j, j);
      expected.push_back(static_cast<int32_t>(sum));
    }
  }
  const PackedIntegers packed(k, n, b.view(), three);
  for (const bool packs : {false, true}) {
    GuardedBuffer<int32_t> sums(m * n);
    IntegerGemm({m, n, k, a.view(), a.zeros(), b.view(), packs ? &packed : nullptr, b.zeros(),
                 IntegerOutput{.data = sums.data(), .stride = n, .bias = bias.data()}},
                random.Int(0, 1) == 0 ? three : ThreadPool::Serial(), IntegerScratch());
    ASSERT_TRUE(sums.ToVector() == expected) << m << " by " << k << " by " << n << ", " << packs;
  }
}

TEST_P(OnEveryTarget, IntegerGemmIsExactAtEverySize) {
  Random random(8);
  for (const Spread spread :
       {Spread::kManyExtremes, Spread::kFewExtremes, Spread::kSmallAndFewExtremes}) {
    for (int64_t n = 0; n <= 70; ++n) {
      CheckIntegerGemm(random, random.Int(0, 14), n, random.Int(0, 70), spread);
    }
    for (int round = 0; round < 3; ++round) {
      CheckIntegerGemm(random, random.Int(145, 300), random.Int(1, 40), 36, spread);
      CheckIntegerGemm(random, random.Int(1, 9), random.Int(193, 450), 100, spread);
      CheckIntegerGemm(random, 2 * round + 1, 35, random.Int(1025, 2100), spread);
    }
    CheckIntegerGemm(random, 5, 200, 1024, spread);
  }
  // Whole and partial tiles of 16 rows and 64 bytes, in one pass over the depth and in several.
  for (const int64_t m : {7, 16, 17, 32, 33, 48, 49}) {
    for (const int64_t k : {1, 63, 64, 68, 128, 1088, 1100}) {
      CheckIntegerGemm(random, m, random.Int(1, 70), k, Spread::kManyExtremes);
    }
  }
  CheckIntegerGemm(random, 3, 3, 40000, Spread::kManyExtremes);
}

// On x86, the products with these four weights may share an int16, or those with the first two.
TEST_P(OnEveryTarget, IntegerGemmIsExactOnEitherSideOfSaturating) {
  constexpr int64_t kDepth = 64;
  constexpr int kPlaces[] = {2, 3, 6, 7};
  const std::vector<std::vector<int>> weights = {
      {64, 64, 0, 0},    {64, 65, 0, 0},     {-64, -64, 0, 0},     {-64, -65, 0, 0},
      {32, 32, 32, 32},  {32, 32, 32, 33},   {-32, -32, -32, -32}, {-33, -32, -32, -32},
      {127, -128, 2, 0}, {-128, 127, 0, -1}, {127, 127, 127, 127}, {-128, -128, -128, -128}};
  // Each row of A has 255 for some of the four, and 0 for the others.
  std::vector<uint8_t> a(16 * kDepth);
  for (int i = 0; i < 64; ++i) a[i / 4 * kDepth + kPlaces[i % 4]] = (i / 4 >> i % 4 & 1) * 255;
  for (const std::vector<int>& four : weights) {
    std::vector<uint8_t> b(kDepth);
    std::vector<int32_t> expected(16);
    for (int p = 0; p < 4; ++p) {
      b[kPlaces[p]] = static_cast<uint8_t>(four[p]);
      for (int i = 0; i < 16; ++i) expected[i] += a[i * kDepth + kPlaces[p]] * four[p];
    }
    const PackedIntegers packed(kDepth, 1, {b.data(), 1, 1, true}, ThreadPool::Serial());
    EXPECT_EQ(packed.large_share() > 0, std::abs(four[0] + four[1]) > 128);
    std::vector<int32_t> sums(16);
    IntegerGemm({.m = 16,
                 .n = 1,
                 .k = kDepth,
                 .a = {a.data(), kDepth},
                 .packed_b = &packed,
                 .output = {.data = sums.data(), .stride = 1}},
                ThreadPool::Serial(), IntegerScratch());
    EXPECT_EQ(sums, expected);
  }
}

TEST_P(OnEveryTarget, ProductsOfWordsAreExact) {
  Random random(10);
  for (int round = 0; round < 30; ++round) {
    const int64_t m = random.Int(1, 11);
    const int64_t n = random.Int(1, 50);
    const int64_t k = 2 * random.Int(0, round < 3 ? 600 : 20);
    std::vector<int16_t> a(m * k + 1);
    std::vector<int16_t> b(k * n);
    for (int16_t& value : a) value = static_cast<int16_t>(random.Int(-32767, 32767));
    for (int16_t& value : b) value = static_cast<int16_t>(random.Int(-32767, 32767));
    auto* panels = reinterpret_cast<int16_t*>(IntegerScratch());
    std::fill_n(panels, WordPanelsSize(k, n), 0);
    for (int64_t i = 0; i < k * n; ++i) panels[WordPanelsIndex(k, i / n, i % n)] = b[i];
    const int64_t stride = PaddedIntegerColumns(n);
    GuardedBuffer<int32_t> sums(m * stride);
    MultiplyWords(m, n, k, a.data(), k, panels, sums.data(), stride);
    for (int64_t i = 0; i < m * n; ++i) {
      int64_t sum = 0;
      for (int64_t p = 0; p < k; ++p) sum += int64_t{a[i / n * k + p]} * b[p * n + i % n];
      ASSERT_EQ(sums[i / n * stride + i % n], static_cast<int32_t>(sum));
    }
  }
}

// The scales are powers of two, so that every step is exact and many quotients are ties.
TEST_P(OnEveryTarget, IntegerSumsAreScaledAndRoundedToEven) {
  Random random(11);
  for (int round = 0; round < 200; ++round) {
    const int64_t m = random.Int(1, 3);
    const int64_t n = random.Int(1, round < 20 ? 600 : 70);
    const auto draw = [&](int64_t count, auto value) {
      std::vector<decltype(value())> values(count);
      std::generate(values.begin(), values.end(), value);
      return values;
    };
    const auto whole = [&] { return static_cast<int32_t>(random.Int(-300, 300)); };
    const auto small = [&] { return static_cast<float>(random.Int(-20, 20)); };
    const auto power = [&] { return std::ldexp(1.0f, static_cast<int>(random.Int(-1, 1))); };
    const auto maybe = [&](const auto& values) {
      return random.Int(0, 1) == 0 ? values.data() : nullptr;
    };
    const auto sums = draw(m * n, whole);
    const auto bias = draw(n, whole);
    const auto row_scales = draw(m, power);
    const auto column_scales = draw(n, power);
    const auto float_bias = draw(n, small);
    const auto residual = draw(m * n, small);
    IntegerOutput output = {.type = static_cast<IntegerResult>(random.Int(1, 3)),
                            .stride = n,
                            .bias = maybe(bias),
                            .scale = power(),
                            .row_scales = maybe(row_scales),
                            .column_scales = maybe(column_scales),
                            .code_scale = 2 * power()};
    OutputStage& stage = output.stage;
    stage = {1, maybe(float_bias), maybe(residual), n, random.Int(0, 1) == 1};
    if (random.Int(0, 1) == 1) stage.activation = {ActivationKind::kClip, -7, 101};
    const double lowest = output.type == IntegerResult::kInt8 ? -128 : 0;
    output.code_zero_point =
        static_cast<int32_t>(lowest) + static_cast<int32_t>(random.Int(0, 255));
    GuardedBuffer<float> floats(m * n);
    GuardedBuffer<uint8_t> codes(m * n);
    const bool to_floats = output.type == IntegerResult::kFloat32;
    output.data = to_floats ? static_cast<void*>(floats.data()) : codes.data();
    FinishIntegerSums(sums.data(), n, m, n, output);

    const auto at = [](const auto* values, int64_t i, double absent) {
      return values != nullptr ? static_cast<double>(values[i]) : absent;
    };
    for (int64_t i = 0; i < m * n; ++i) {
      double x = (sums[i] + at(output.bias, i % n, 0)) * output.scale *
                     at(output.row_scales, i / n, 1) * at(output.column_scales, i % n, 1) +
                 at(stage.bias, i % n, 0);
      if (!stage.residual_after_activation) x += at(stage.residual, i, 0);
      if (stage.activation.kind == ActivationKind::kClip) x = std::clamp(x, -7.0, 101.0);
      if (stage.residual_after_activation) x += at(stage.residual, i, 0);
      if (to_floats) {
        ASSERT_EQ(floats[i], x) << "round " << round;
      } else {
        const double code = std::clamp(
            std::nearbyint(x / output.code_scale) + output.code_zero_point, lowest, lowest + 255);
        ASSERT_EQ(codes[i], static_cast<uint8_t>(static_cast<int>(code))) << "round " << round;
      }
    }
  }
}

}  // namespace
}  // namespace lampo::cpu
