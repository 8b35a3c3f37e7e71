#include "lampo/cpu/integer_conv.h"

#include <cstring>
#include <vector>

#include "lampo/cpu/coded_elementwise.h"
#include "tests/cpu/every_target.h"
#include "tests/cpu/guarded_buffer.h"
#include "tests/cpu/random_codes.h"

namespace lampo::cpu {
namespace {

using enum IntegerConvAlgorithm;

struct Problem {
  FilterShape shape;
  IntegerConvArgs args;
  bool signed_weights = true;
  std::vector<uint8_t> image;
  std::vector<uint8_t> filter;
  std::vector<uint8_t> filter_zeros;

  IntegerWeights weights() const {
    return {filter.data(),
            signed_weights,
            {filter_zeros.empty() ? nullptr : filter_zeros.data(), filter_zeros.size() > 1}};
  }
  int64_t outputs() const { return args.output_pixels() * shape.output_channels; }
};

Problem RandomProblem(const FilterShape& shape, const Spatial& largest, Random& random) {
  Problem problem{shape};
  IntegerConvArgs& args = problem.args;
  args.batch = random.Int(1, 2);
  for (int axis = 0; axis < 3; ++axis) {
    if (largest[axis] == 1) continue;
    // The sizes are unrelated, so windows overhang or miss the image altogether.
    args.input_size[axis] = random.Int(1, largest[axis]);
    args.output_size[axis] = args.input_size[axis] / shape.stride[axis] + random.Int(1, 2);
    args.padding[axis] = random.Int(0, 2);
  }
  args.is_signed = random.Int(0, 1) == 1;
  args.zero = RandomCodes(1, random)[0];
  const Spatial& size = args.input_size;
  problem.image =
      RandomCodes(args.batch * size[0] * size[1] * size[2] * shape.input_channels, random);
  problem.filter = RandomCodes(shape.output_channels * shape.group_inputs() * shape.taps(), random);
  problem.signed_weights = random.Int(0, 1) == 1;
  problem.filter_zeros = RandomCodes(random.Int(0, 1) * shape.output_channels, random);
  return problem;
}

int32_t PlainSum(const Problem& problem, int64_t image, const Spatial& at, int64_t channel) {
  const FilterShape& shape = problem.shape;
  const IntegerConvArgs& args = problem.args;
  const int64_t inputs = shape.group_inputs();
  const int64_t taps = shape.taps();
  const int image_zero = ValueOf(args.zero, args.is_signed);
  const int filter_zero = ValueOf(problem.weights().ZeroOf(channel), problem.signed_weights);
  int32_t sum = 0;
  for (int64_t tap = 0; tap < taps; ++tap) {
    const Spatial step = {tap / shape.kernel[2] / shape.kernel[1],
                          tap / shape.kernel[2] % shape.kernel[1], tap % shape.kernel[2]};
    int64_t pixel = image;
    bool inside = true;
    for (int axis = 0; axis < 3; ++axis) {
      const int64_t position =
          at[axis] * shape.stride[axis] + step[axis] * shape.dilation[axis] - args.padding[axis];
      inside = inside && position >= 0 && position < args.input_size[axis];
      pixel = pixel * args.input_size[axis] + position;
    }
    if (!inside) continue;
    const uint8_t* x =
        &problem.image[pixel * shape.input_channels + channel / shape.group_outputs() * inputs];
    const uint8_t* w = &problem.filter[channel * inputs * taps + tap];
    for (int64_t c = 0; c < inputs; ++c) {
      sum += (ValueOf(x[c], args.is_signed) - image_zero) *
             (ValueOf(w[c * taps], problem.signed_weights) - filter_zero);
    }
  }
  return sum;
}

std::vector<int32_t> PlainSums(const Problem& problem) {
  const Spatial& size = problem.args.output_size;
  std::vector<int32_t> sums;
  for (int64_t i = 0; i < problem.args.output_pixels(); ++i) {
    const Spatial at = {i / size[2] / size[1] % size[0], i / size[2] % size[1], i % size[2]};
    for (int64_t c = 0; c < problem.shape.output_channels; ++c) {
      sums.push_back(PlainSum(problem, i / size[2] / size[1] / size[0], at, c));
    }
  }
  return sums;
}

template <typename T>
void ExpectResult(const Problem& problem, IntegerConvAlgorithm algorithm,
                  const std::vector<T>& expected) {
  ASSERT_TRUE(CanServe(algorithm, problem.shape, problem.weights()));
  static ThreadPool three(3);
  const PackedIntegerFilter filter(problem.shape, problem.weights(), algorithm, three);
  const GuardedBuffer<uint8_t> image(problem.image);
  for (ThreadPool* pool : {&ThreadPool::Serial(), &three}) {
    GuardedBuffer<T> output(problem.outputs());
    const Buffer scratch = AllocateBuffer(pool->size() * IntegerConvScratch(problem.shape));
    IntegerConvArgs args = problem.args;
    args.input = image.data();
    args.weight_zero = problem.weights().zero;
    args.output.data = output.data();
    args.output.stride = problem.shape.output_channels;
    ConvolveIntegers(filter, args, *pool, scratch.data);
    EXPECT_TRUE(output.ToVector() == expected) << pool->size() << " threads";
  }
}

void ExpectExactSums(const Problem& problem, IntegerConvAlgorithm algorithm) {
  ExpectResult(problem, algorithm, PlainSums(problem));
}

FilterShape RandomWindows(int64_t groups, int64_t inputs, int64_t outputs, int axes,
                          Random& random) {
  FilterShape shape{groups * inputs, groups * outputs, groups};
  for (int axis = 3 - axes; axis < 3; ++axis) {
    shape.kernel[axis] = random.Int(1, axes == 3 ? 3 : 5);
    shape.stride[axis] = random.Int(1, 3);
    shape.dilation[axis] = random.Int(0, 2) == 0 ? random.Int(2, 3) : 1;
  }
  return shape;
}

Spatial LargestImage(int axes) {
  return axes == 1 ? Spatial{1, 1, 90} : axes == 2 ? Spatial{1, 9, 9} : Spatial{3, 3, 4};
}

FilterShape ThreeByThree(int64_t inputs, int64_t outputs) {
  return {inputs, outputs, 1, {1, 3, 3}};
}

TEST_P(OnEveryTarget, IntegerConvolutionAsAProductIsExact) {
  Random random(1);
  for (int i = 0; i < 45; ++i) {
    SCOPED_TRACE(i);
    const int64_t groups = i % 2 == 0 ? 1 : random.Int(2, 6);
    const int axes = i % 3 + 1;
    const FilterShape shape =
        RandomWindows(groups, random.Int(1, 12 / groups), random.Int(1, 40 / groups), axes, random);
    ExpectExactSums(RandomProblem(shape, LargestImage(axes), random), kProduct);
  }
}

TEST_P(OnEveryTarget, PointwiseIntegerConvolutionIsExact) {
  Random random(2);
  for (const int64_t groups : {1, 2, 12}) {
    Problem problem = RandomProblem({24, 72, groups}, {1, 1, 1}, random);
    problem.args.batch = 150;
    problem.image = RandomCodes(int64_t{150} * 24, random);
    ExpectExactSums(problem, kProduct);
  }
}

TEST_P(OnEveryTarget, DepthwiseIntegerConvolutionIsExact) {
  Random random(3);
  for (int i = 0; i < 45; ++i) {
    SCOPED_TRACE(i);
    const int axes = i % 3 + 1;
    const FilterShape shape = RandomWindows(random.Int(2, i < 40 ? 70 : 300), 1, 1, axes, random);
    ExpectExactSums(RandomProblem(shape, LargestImage(axes), random), kDepthwise);
  }
}

TEST_P(OnEveryTarget, IntegerWinogradIsExact) {
  Random random(4);
  for (int i = 0; i < 12; ++i) {
    SCOPED_TRACE(i);
    // The last has more tiles than one block takes.
    Problem problem = i < 10 ? RandomProblem(ThreeByThree(random.Int(16, 35), random.Int(1, 40)),
                                             {i % 5 == 0 ? 2 : 1, 8, 8}, random)
                             : RandomProblem(ThreeByThree(16, 1), {1, 70, 70}, random);
    if (i % 2 == 1) {
      problem.signed_weights = true;
      problem.filter_zeros.clear();
    }
    ExpectExactSums(problem, i % 2 == 1 ? kWinograd4x4 : kWinograd2x2);
  }
}

TEST_P(OnEveryTarget, IntegerWinogradHoldsTheLargestSumsThatItAccepts) {
  Random random(5);
  for (const IntegerConvAlgorithm algorithm : {kWinograd2x2, kWinograd4x4}) {
    Problem problem{.args = {.input_size = {1, 6, 6}, .output_size = {1, 4, 4}}};
    if (algorithm == kWinograd2x2) problem.filter_zeros = {127};
    int64_t inputs = 16;
    while (CanServe(algorithm, ThreeByThree(inputs + 1, 1), problem.weights())) ++inputs;
    EXPECT_EQ(inputs, algorithm == kWinograd2x2 ? 1827 : 227);
    problem.shape = ThreeByThree(inputs, 1);
    problem.filter.assign(9 * inputs, 0x80);
    for (const int extreme : {0, 255, -1}) {
      problem.args.zero = static_cast<uint8_t>(~extreme);
      problem.image.clear();
      for (int pixel = 0; pixel < 36; ++pixel) {
        const int64_t code = extreme >= 0 ? extreme : 255 * random.Int(0, 1);
        problem.image.insert(problem.image.end(), inputs, static_cast<uint8_t>(code));
      }
      ExpectExactSums(problem, algorithm);
    }
  }
}

TEST_P(OnEveryTarget, EveryIntegerConvolutionPassesEachCodeThroughItsStageOnce) {
  Random random(6);
  for (const IntegerConvAlgorithm algorithm : {kProduct, kDepthwise, kWinograd2x2}) {
    const FilterShape shape =
        algorithm == kDepthwise ? FilterShape{200, 200, 200, {1, 3, 3}} : ThreeByThree(16, 70);
    Problem problem = RandomProblem(shape, {1, 14, 14}, random);
    const std::vector<uint8_t> table = RandomCodes(kCodeCount, random);
    const std::vector<uint8_t> residual = RandomCodes(problem.outputs(), random);
    problem.args.output = {.type = IntegerResult::kUint8, .scale = 0x1p-10f, .code_zero_point = 99};
    const CodeStage stage{table.data(), residual.data(), {0.3f, 5}, {0.2f, -9, true}, {{0.4f, 70}}};
    problem.args.codes = stage;
    std::vector<uint8_t> expected;
    for (const int32_t sum : PlainSums(problem)) {
      const uint8_t code = table[PlainEncode(static_cast<float>(sum), {{0x1p10f, 99}})];
      const float addend = PlainDecode(residual[expected.size()], stage.residual_coding);
      expected.push_back(PlainEncode(PlainDecode(code, stage.own_coding) + addend, stage.sum));
    }
    ExpectResult(problem, algorithm, expected);
  }
}

}  // namespace
}  // namespace lampo::cpu
