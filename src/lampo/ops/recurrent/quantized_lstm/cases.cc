#include "lampo/testing/cases.h"

#include <cmath>

#include "lampo/ops/integer/byte_product/cases_codes.h"
#include "lampo/ops/recurrent/quantized_lstm/inputs.h"

namespace lampo::ops::quantized_lstm {
namespace {

constexpr int64_t kBatch = 2;
constexpr int64_t kDepth = 3;  // of an input and of a state
constexpr int64_t kWidth = 4 * kDepth;

// One step in both directions, whose input and first states are exactly 8-bit codes times 1/128.
CaseBuilder OneStep(CaseList& cases, std::string_view name, DataType type, const Shape& scales) {
  const double zero = type == kInt8 ? 0 : 128;
  const TensorSpec weights = Random(type, {2, kDepth, kWidth}, zero - 60, zero + 60);
  const auto vectors = [](int64_t count) {
    return Formula(kFloat32, {count, kBatch, kDepth}, [](Operands, const Shape& at) {
      constexpr double kCodes[] = {-100, 155, 7, -33, 64, 0};
      return kCodes[(at[0] + at[1] * kDepth + at[2]) % 6] / 128;
    });
  };
  CaseBuilder node = Expect(cases, Format("dynamic_quantize_lstm_{}", name), kKey, 1);
  node.Attr("direction", "bidirectional")
      .Attr("hidden_size", kDepth)
      .Input(vectors(1))
      .Constant(weights)
      .Constant(weights)
      .Constant(Random(kFloat32, {2, 2 * kWidth}))
      .Input(Data(kInt32, {kBatch}, {1, 1}))
      .Input(vectors(2))
      .Input(Random(kFloat32, {2, kBatch, kDepth}))
      .SkipInput();
  for (const double least : {1.0 / 256, 1.0 / 128}) {
    node.Constant(byte_product::PowerScales(scales, least))
        .Constant(Random(type, scales, zero, zero));
  }
  return node;
}

// Element [0, direction, item, i] of Y.
double NextState(Operands in, const Shape& at) {
  const int64_t d = at[1];
  const int64_t item = at[2];
  const auto sum = [&](int64_t gate) {
    const int64_t j = gate * kDepth + at[3];
    const auto weight = [&](int input, int64_t p) {
      const int64_t line = in[ScaleOf(input)].size() == 2 ? d : d * kWidth + j;
      return (in[input].at({d, p, j}) - in[ZeroPointOf(input)][line]) * in[ScaleOf(input)][line];
    };
    return in[kBias].at({d, j}) + in[kBias].at({d, kWidth + j}) +
           byte_product::SumOver(kDepth, [&](int64_t p) {
             return in[kX].at({0, item, p}) * weight(kW, p) +
                    in[kInitialHidden].at({d, item, p}) * weight(kR, p);
           });
  };
  const auto gate = [&](int64_t index) { return 1 / (1 + std::exp(-sum(index))); };
  const double cell = gate(2) * in[kInitialCell].at({d, item, at[3]}) + gate(0) * std::tanh(sum(3));
  return gate(1) * std::tanh(cell);
}

}  // namespace

void AddCases(CaseList& cases) {
  const TensorSpec y = Formula(kFloat32, {1, 2, kBatch, kDepth}, NextState);
  for (const DataType type : TypesOf(kKey, "T2")) {
    OneStep(cases, Format("one_scale_{}", type), type, {2}).Output(y);
    OneStep(cases, Format("by_column_{}", type), type, {2, kWidth}).Output(y);
  }
  OneStep(cases, "too_few_scales", kInt8, {2, 4}).Fails("W_scale must be [2] or [2, 12]");
}

}  // namespace lampo::ops::quantized_lstm
