#include "lampo/cpu/coded_product.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "lampo/cpu/integer_rows.h"
#include "lampo/cpu/nibble_dot.h"
#include "lampo/cpu/scratch.h"
#include "tests/cpu/any_pool.h"
#include "tests/cpu/every_target.h"
#include "tests/cpu/guarded_buffer.h"
#include "tests/cpu/near.h"

namespace lampo::cpu {
namespace {

enum class Storage : uint8_t { kPackedColumns, kByteColumns, kByteRows };

// A weight as plain arrays, each row-major, and as the kernels take it.
struct TestWeight {
  TestWeight(Random& random, int64_t k, int64_t n, int64_t block, int bits, ZeroStorage zero_points)
      : codes(k * n), scales(random.Floats(DivideRoundUp(k, block) * n)), zeros(scales.size()) {
    coded = {.k = k, .n = n, .block = block, .codes = {.bits = bits}, .zero_points = zero_points};
    coded.uniform_zero = 1 << (bits - 1);
    for (int& code : codes) code = static_cast<int>(random.Int(0, (1 << bits) - 1));
    for (float& zero : zeros) {
      zero =
          static_cast<float>(zero_points == ZeroStorage::kUniform ? coded.uniform_zero
                                                                  : random.Int(0, (1 << bits) - 1));
      if (zero_points == ZeroStorage::kFloats) zero += 0.25f;
    }
  }

  const CodedWeight& Stored(Storage storage = Storage::kPackedColumns, bool is_signed = false) {
    CodeMatrix& matrix = coded.codes;
    matrix.is_signed = is_signed;
    matrix.stored_bits = storage == Storage::kPackedColumns ? matrix.bits : 8;
    matrix.row_stride = storage == Storage::kByteRows ? coded.n : 1;
    matrix.column_stride = storage == Storage::kByteRows ? 1 : coded.k;
    const int offset = is_signed ? 1 << (matrix.bits - 1) : 0;
    const int mask = (1 << matrix.stored_bits) - 1;
    bytes.assign(DivideRoundUp(std::ssize(codes) * matrix.stored_bits, 8), 0);
    for (int64_t i = 0; i < std::ssize(codes); ++i) {
      const int64_t place = i / coded.n * matrix.row_stride + i % coded.n * matrix.column_stride;
      const int64_t bit = place * matrix.stored_bits;
      bytes[bit / 8] |= ((codes[i] - offset) & mask) << (bit % 8);
    }
    matrix.data = bytes.data();
    zero_bytes.assign(zeros.begin(), zeros.end());
    coded.zero_codes = {.data = zero_bytes.data(), .row_stride = coded.n, .column_stride = 1};
    coded.zero_floats = {reinterpret_cast<const std::byte*>(zeros.data()), coded.n, 1};
    coded.scales = {reinterpret_cast<const std::byte*>(scales.data()), coded.n, 1};
    return coded;
  }

  double At(int64_t p, int64_t j) const {
    const int64_t group = p / coded.block * coded.n + j;
    return (codes[p * coded.n + j] - double{zeros[group]}) * scales[group];
  }

  std::vector<double> Times(const std::vector<float>& a) const {
    std::vector<double> c(std::ssize(a) / coded.k * coded.n);
    for (int64_t i = 0; i < std::ssize(a); ++i) {
      for (int64_t j = 0; j < coded.n; ++j)
        c[i / coded.k * coded.n + j] += a[i] * At(i % coded.k, j);
    }
    return c;
  }

  std::vector<int> codes;
  std::vector<float> scales;
  std::vector<float> zeros;
  std::vector<uint8_t> bytes;
  std::vector<uint8_t> zero_bytes;
  CodedWeight coded;
};

enum class Way : uint8_t { kInPlace, kPacked, kRounded };

std::vector<float> Multiply(const std::vector<float>& a, const CodedWeight& b, Way way,
                            const OutputStage& stage = {}) {
  const int64_t m = std::ssize(a) / b.k;
  const GuardedBuffer<float> rows(a);
  static const Buffer scratch = AllocateBuffer(5 * kGemmScratch);
  return OnAnyPool([&](ThreadPool& pool) {
    GuardedBuffer<float> c(m * b.n);
    const CodedProduct product{m, rows.data(), c.data(), stage, scratch.data};
    if (way == Way::kInPlace) {
      MultiplyCoded(product, b, pool);
      return c.ToVector();
    }
    const RowPrecision precision =
        way == Way::kRounded ? RowPrecision::kBytes : RowPrecision::kFull;
    const int64_t kept = way == Way::kRounded ? m : std::min(m, kMaxSplitRows);
    GuardedBuffer<float> row_scratch(kept * IntegerRowBytes(b.k, precision) / 4);
    MultiplyCoded(product, NibbleMatrix(b, pool), precision,
                  reinterpret_cast<std::byte*>(row_scratch.data()), pool);
    return c.ToVector();
  });
}

// The integer kernel by itself, which some instruction sets do not choose.
std::vector<float> MultiplyAsIntegers(const std::vector<float>& a, const CodedWeight& b,
                                      RowPrecision precision) {
  const NibbleMatrix packed(b, ThreadPool::Serial());
  const int64_t m = std::ssize(a) / b.k;
  const Buffer memory = AllocateBuffer(m * IntegerRowBytes(b.k, precision));
  const IntegerRows rows(packed.layout(), precision, m, memory.data);
  const int64_t panels = DivideRoundUp(b.n, packed.layout().width);
  const int64_t stride = panels * packed.layout().width;
  GuardedBuffer<float> sums(m * stride);
  for (int64_t i = 0; i < m; ++i)
    EXPECT_TRUE(WriteIntegerRow(&a[i * b.k], packed.layout(), rows, i));
  SumIntegerRows(rows, {0, m}, packed, {0, panels}, sums.data(), stride);
  std::vector<float> c;
  for (int64_t i = 0; i < m; ++i) c.insert(c.end(), &sums[i * stride], &sums[i * stride + b.n]);
  return c;
}

std::vector<float> RoundedInBlocks(std::vector<float> a, int64_t k, int64_t block) {
  for (int64_t first = 0; first < std::ssize(a);) {
    const std::span part(&a[first], std::min(block, k - first % k));
    float largest = 0;
    for (const float x : part) largest = std::max(largest, std::abs(x));
    for (float& x : part) x = std::nearbyint(x * (127 / largest)) * (largest / 127);
    first += std::ssize(part);
  }
  return a;
}

template <typename T>
T Pick(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random.Int(0, std::ssize(choices) - 1)];
}

TEST_P(OnEveryTarget, CodedProductsMatchThePlainSums) {
  using enum ZeroStorage;
  for (uint32_t seed = 0; seed < 80; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const int64_t m = Pick(random, {1, 1, 2, 4, 7, 13, 70});
    const int64_t k = m > 13 ? 40 : Pick(random, {1, 16, 45, 64, 200, 801});
    const int64_t n = Pick(random, {1, 16, 37, 150});
    const int64_t block = Pick(random, {16, 32, 32, 64, 128, 256});
    const int bits = Pick(random, {2, 4, 4, 8});
    TestWeight weight(random, k, n, block, bits, Pick(random, {kUniform, kCodes, kCodes, kFloats}));
    const CodedWeight& b = weight.Stored(static_cast<Storage>(seed % 3), seed % 2 == 0);
    const std::vector<float> a = random.Floats(m * k);
    const double tolerance = 4e-7 * std::sqrt(k) * (1 << bits);

    const std::vector<double> exact = weight.Times(a);
    EXPECT_TRUE(AllNear(Multiply(a, b, Way::kInPlace), exact, tolerance, 1e-6));
    EXPECT_TRUE(AllNear(Multiply(a, b, Way::kPacked), exact, tolerance, 1e-6));
    const std::vector<double> rounded = weight.Times(RoundedInBlocks(a, k, block));
    const bool rounds = MultipliesBytesQuickly() && b.zero_points != kFloats;
    EXPECT_TRUE(AllNear(Multiply(a, b, Way::kRounded), rounds ? rounded : exact, tolerance, 1e-6));
    if (m > kNibbleTileRows || b.zero_points == kFloats) continue;
    EXPECT_TRUE(AllNear(MultiplyAsIntegers(a, b, RowPrecision::kFull), exact, tolerance, 1e-6));
    EXPECT_TRUE(AllNear(MultiplyAsIntegers(a, b, RowPrecision::kBytes), rounded, tolerance, 1e-6));
  }
}

TEST_P(OnEveryTarget, CodedProductsCutLongBlocksAndApplyTheirStage) {
  Random random(1);
  for (const int64_t block : {48, 512, 700}) {
    TestWeight weight(random, 700, 140, block, 4, ZeroStorage::kCodes);
    for (const int64_t m : {5, 14}) {
      const std::vector<float> a = random.Floats(m * 700);
      const std::vector<float> bias = random.Floats(140);
      const std::vector<float> residual = random.Floats(m * 140);
      std::vector<double> expected = weight.Times(a);
      for (int64_t i = 0; i < m * 140; ++i)
        expected[i] = expected[i] / 2 + bias[i % 140] + residual[i];
      const OutputStage stage{0.5f, bias.data(), residual.data(), 140};
      EXPECT_TRUE(AllNear(Multiply(a, weight.Stored(), Way::kPacked, stage), expected, 1e-4, 1e-6));
    }
  }
}

TEST_P(OnEveryTarget, CodedProductsOfExtremeCodesNeverSaturate) {
  Random random(2);
  for (const int bits : {4, 8}) {
    for (const float x : {-1.0f, 1.984375f, -1.984375f, -1.9921875f, 1.9990234375f}) {
      TestWeight weight(random, 512, 3, 256, bits, ZeroStorage::kCodes);
      std::ranges::fill(weight.codes, (1 << bits) - 1);
      std::ranges::fill(weight.zeros, 0.0f);
      std::ranges::fill(weight.scales, 1.0f);
      const std::vector<float> a(4 * 512, x);
      for (const RowPrecision precision : {RowPrecision::kFull, RowPrecision::kBytes}) {
        EXPECT_TRUE(
            AllNear(MultiplyAsIntegers(a, weight.Stored(), precision), weight.Times(a), 0, 1e-6));
      }
    }
  }
}

TEST_P(OnEveryTarget, RowsSplitIntoBytesAreAsAccurateAsFloatSums) {
  constexpr int64_t kDepth = 768;
  constexpr int64_t kColumns = 64;
  Random random(3);
  for (const int64_t block : {32, 128}) {
    // From evenly spread elements to the heavy tails of a gated layer.
    for (const int power : {1, 3, 7}) {
      TestWeight weight(random, kDepth, kColumns, block, 4, ZeroStorage::kCodes);
      std::vector<float> a = random.Floats(kDepth);
      for (float& x : a) x = std::sinh(static_cast<float>(power) * x);
      const std::vector<double> exact = weight.Times(a);
      const std::vector<float> split = MultiplyAsIntegers(a, weight.Stored(), RowPrecision::kFull);
      double split_error = 0;
      double float_error = 0;
      for (int64_t j = 0; j < kColumns; ++j) {
        float sum = 0;
        for (int64_t p = 0; p < kDepth; ++p) sum += a[p] * static_cast<float>(weight.At(p, j));
        float_error += std::pow(sum - exact[j], 2);
        split_error += std::pow(split[j] - exact[j], 2);
      }
      EXPECT_LE(split_error, float_error) << "blocks of " << block << ", power " << power;
    }
  }
}

TEST_P(OnEveryTarget, RowsThatBytesCannotHoldStayInFloats) {
  Random random(4);
  TestWeight weight(random, 64, 20, 32, 4, ZeroStorage::kUniform);
  for (int64_t j = 0; j < 20; j += 2) weight.codes[40 * 20 + j] = 8;  // weights of zero
  for (const float outlier : {1e9f, 1e35f, kInf, kNan}) {
    std::vector<float> a = random.Floats(64);
    a[40] = outlier;
    EXPECT_TRUE(AllNear(Multiply(a, weight.Stored(), Way::kPacked), weight.Times(a), 1e-5, 1e-6));
    if (std::isfinite(outlier)) continue;
    EXPECT_TRUE(AllNear(Multiply(a, weight.Stored(), Way::kRounded), weight.Times(a), 0, 0));
  }
  for (const double size : {0.0, 1e-32}) {
    const std::vector<float> a = random.Floats(64, -size, size);
    EXPECT_TRUE(
        AllNear(Multiply(a, weight.Stored(), Way::kPacked), weight.Times(a), 1e-4 * size, 0));
  }
}

}  // namespace
}  // namespace lampo::cpu
