#include "lampo/cpu/coded_pool.h"

#include <vector>

#include "tests/cpu/every_target.h"
#include "tests/cpu/random_codes.h"

namespace lampo::cpu {
namespace {

/// One window of one channel, whose first element is at `image`.
uint8_t PlainCodedWindow(PoolOp op, const PoolShape& shape, const Coding& coding,
                         const Coding& result, const uint8_t* image, int64_t out_y, int64_t out_x) {
  const PoolAxis& h = shape.height;
  const PoolAxis& w = shape.width;
  int peak = coding.lowest();
  int64_t sum = 0;
  int count = 0;
  for (int64_t tap = 0; tap < h.kernel * w.kernel; ++tap) {
    const int64_t y = out_y * h.stride + tap / w.kernel * h.dilation - h.pad_before;
    const int64_t x = out_x * w.stride + tap % w.kernel * w.dilation - w.pad_before;
    const bool inside = y >= 0 && y < h.input && x >= 0 && x < w.input;
    const bool padded = y < h.input + h.pad_after && x < w.input + w.pad_after;
    if (inside || (padded && op == PoolOp::kAverageWithPadding)) ++count;
    if (!inside) continue;
    const int code = ValueOf(image[(y * w.input + x) * shape.channels], coding.is_signed);
    peak = std::max(peak, code);
    sum += code - coding.zero_point;
  }
  if (op == PoolOp::kMax) return static_cast<uint8_t>(peak);
  return PlainEncode(
      static_cast<float>(sum) * (coding.scale / result.scale),
      {{static_cast<float>(std::max(count, 1)), result.zero_point, result.is_signed}});
}

void CheckCodedPool(const PoolShape& shape, Random& random) {
  static ThreadPool three(3);
  const int64_t image_size = shape.height.input * shape.width.input * shape.channels;
  const GuardedBuffer<uint8_t> input(RandomCodes(shape.batch * image_size, random));
  const Coding coding = RandomCoding(random);
  const Coding result = RandomCoding(random);
  for (const PoolOp op : {PoolOp::kMax, PoolOp::kAverage, PoolOp::kAverageWithPadding}) {
    std::vector<uint8_t> expected;
    for (int64_t line = 0; line < shape.batch * shape.height.output; ++line) {
      const uint8_t* image = input.data() + line / shape.height.output * image_size;
      for (int64_t i = 0; i < shape.width.output * shape.channels; ++i) {
        expected.push_back(PlainCodedWindow(op, shape, coding, result, image + i % shape.channels,
                                            line % shape.height.output, i / shape.channels));
      }
    }
    GuardedBuffer<uint8_t> output(std::ssize(expected));
    PoolCodes(op, shape, coding, result, input.data(), output.data(), three);
    EXPECT_EQ(output.ToVector(), expected) << "op " << static_cast<int>(op);
  }
}

TEST_P(OnEveryTarget, PoolingCodesMatchesThePlainLoop) {
  Random random(1);
  // The output size is unrelated to the rest, so windows overhang or miss the image altogether.
  const auto axis = [&] {
    return PoolAxis{random.Int(1, 7), random.Int(1, 4), random.Int(1, 3), random.Int(1, 2),
                    random.Int(1, 2), random.Int(0, 2), random.Int(0, 2)};
  };
  for (int i = 0; i < 30; ++i) {
    CheckCodedPool({random.Int(1, 2), axis(), axis(), random.Int(1, 80)}, random);
  }
}

TEST_P(OnEveryTarget, PoolingCodesSumsALongLineInParts) {
  Random random(2);
  CheckCodedPool({.width = {.input = 70000, .kernel = 70000}}, random);
}

}  // namespace
}  // namespace lampo::cpu
