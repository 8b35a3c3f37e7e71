#include "lampo/cpu/byte_codes.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "tests/cpu/every_target.h"
#include "tests/cpu/guarded_buffer.h"
#include "tests/cpu/near.h"

namespace lampo::cpu {
namespace {

void CheckByteCodes(Random& random, int bits, bool is_signed, int64_t count) {
  const int low = is_signed ? -(1 << (bits - 1)) : 0;
  const int mask = (1 << bits) - 1;
  std::vector<float> quotients = {kNan, kInf, -kInf, 1e7f, -1e7f, -2e7f};
  while (std::ssize(quotients) < count) {
    quotients.push_back(static_cast<float>(random.Int(0, int64_t{8} * mask) - int64_t{4} * mask) /
                        4);
  }
  std::vector<float> zeros(count);
  for (float& zero : zeros) zero = static_cast<float>(random.Int(low, low + mask));
  const std::vector<float> scales = random.Floats(count);
  const float* zero_points = random.Int(0, 3) > 0 ? zeros.data() : nullptr;

  GuardedBuffer<uint8_t> codes(count);
  GuardedBuffer<float> values(count);
  RoundToBytes(quotients.data(), zero_points, bits, is_signed, codes.data(), count);
  ScaleBytes(codes.data(), bits, is_signed, zero_points, scales.data(), values.data(), count);
  for (int64_t i = 0; i < count; ++i) {
    const float zero = zero_points != nullptr ? zeros[i] : 0;
    const double sum = std::nearbyint(quotients[i]) + zero;
    const int code =
        std::isnan(sum) ? low : static_cast<int>(std::clamp<double>(sum, low, low + mask));
    ASSERT_EQ(codes[i], code & mask) << quotients[i] << " + " << zero;
    ASSERT_EQ(values[i], (static_cast<float>(code) - zero) * scales[i]);
  }
}

TEST_P(OnEveryTarget, ByteCodesRoundToEvenSaturateAndScaleBack) {
  Random random(10);
  for (const int bits : {2, 4, 8}) {
    for (const bool is_signed : {false, true}) {
      for (int64_t count = 0; count <= 50; ++count) CheckByteCodes(random, bits, is_signed, count);
    }
  }
}

TEST_P(OnEveryTarget, BytesWithOneCodingRoundToEvenSaturateAndScaleBack) {
  Random random(11);
  for (int64_t count = 0; count <= 140; ++count) {
    const int low = count % 2 == 0 ? 0 : -128;
    const ByteCoding coding = {low < 0, 3, static_cast<int32_t>(random.Int(low, low + 255))};
    std::vector<float> values = {kNan, kInf, -kInf, 1e9f, -1e9f};
    while (std::ssize(values) < count)
      values.push_back(1.5f * static_cast<float>(random.Int(-600, 600)));
    GuardedBuffer<uint8_t> codes(count);
    GuardedBuffer<float> restored(count);
    QuantizeBytes(values.data(), coding, codes.data(), count);
    DequantizeBytes(codes.data(), coding, restored.data(), count);
    for (int64_t i = 0; i < count; ++i) {
      const double sum = std::nearbyint(values[i] / 3.0) + coding.zero_point;
      const int code =
          std::isnan(sum) ? low : static_cast<int>(std::clamp<double>(sum, low, low + 255));
      ASSERT_EQ(codes[i], code & 0xFF) << values[i] << " with " << coding.zero_point;
      ASSERT_EQ(restored[i], 3 * (code - coding.zero_point));
    }
  }
}

TEST_P(OnEveryTarget, ARangeHoldsZeroAndNoticesNan) {
  Random random(12);
  for (int64_t count = 1; count <= 50; ++count) {
    const auto middle = static_cast<double>(2 * (count % 3 - 1));
    std::vector<float> values = random.Floats(count, middle - 1, middle + 1);
    const ValueRange range = RangeWithZero(values.data(), count);
    EXPECT_EQ(range.low, std::min(*std::ranges::min_element(values), 0.0f));
    EXPECT_EQ(range.high, std::max(*std::ranges::max_element(values), 0.0f));
    values[random.Int(0, count - 1)] = count % 2 == 0 ? kNan : -kNan;
    const ValueRange spoilt = RangeWithZero(values.data(), count);
    EXPECT_TRUE(std::isnan(spoilt.low) && std::isnan(spoilt.high));
  }
}

}  // namespace
}  // namespace lampo::cpu
