#include "lampo/ops/contrib_attention/head_steps/cases_formula.h"
#include "lampo/ops/integer/byte_product/cases_codes.h"
#include "lampo/ops/integer/quantized_attention/inputs.h"

namespace lampo::ops::quantized_attention {
namespace {

using byte_product::AnyCodes;

// Two items of three tokens of width 5, and two heads of four elements. The second item's last two
// keys are padding.
CaseBuilder Start(CaseList& cases, std::string_view name, DataType dtype = kFloat32,
                  const Shape& per_weight = {24}, int64_t past = 0) {
  return Expect(cases, Format("qattention_{}", name), kKey, 1)
      .Attr("num_heads", 2)
      .Input(AnyCodes(kUint8, {2, 3, 5}))
      .Constant(AnyCodes(kInt8, {5, 24}))
      .Constant(Random(dtype, {24}))
      .Input(Scalar(dtype, 1.0 / 128))
      .Constant(Random(dtype, per_weight, 0.004, 0.008))
      .Input(Data(kInt32, {2}, {past + 3, past + 1}))
      .Input(Scalar(kUint8, 120))
      .Constant(Random(kInt8, per_weight, -9, 9));
}

double Projected(Operands in, int64_t item, int64_t token, int64_t column) {
  const double sum = SumOfTerms(5, [&](int64_t k) {
    return (in[kX].at({item, token, k}) - in[kXZeroPoint][0]) *
           (in[kWeights].at({k, column}) - in[kWeightZeroPoint].at({column}));
  });
  return sum * in[kXScale][0] * in[kWeightScale].at({column}) + in[kBias][column];
}

// `at` is a position in the present.
double Cached(Operands in, int64_t past, const Shape& at) {
  if (at[3] < past) return in[kPast].at(at);
  return Projected(in, at[1], at[3] - past, 8 * (1 + at[0]) + 4 * at[2] + at[4]);
}

TensorSpec Attended(DataType dtype, int64_t past) {
  return Formula(dtype, {2, 3, 8}, [=](Operands in, const Shape& at) {
    const int64_t head = at[2] / 4;
    const auto score = [&](int64_t key) {
      return SumOfTerms(4, [&](int64_t i) {
        return Projected(in, at[0], at[1], 4 * head + i) *
               Cached(in, past, {0, at[0], head, key, i}) / 2;
      });
    };
    return SoftmaxMean(static_cast<int64_t>(in[kMask][at[0]]), score, [&](int64_t key) {
      return Cached(in, past, {1, at[0], head, key, at[2] % 4});
    });
  });
}

}  // namespace

void AddCases(CaseList& cases) {
  for (const DataType dtype : TypesOf(kKey, "T3")) {
    Start(cases, ToString(dtype), dtype).Output(Attended(dtype, 0));
  }
  Start(cases, "past_and_present", kFloat32, {}, 2)
      .Input(Random(kFloat32, {2, 2, 2, 2, 4}))
      .Output(Attended(kFloat32, 2))
      .Output(Formula(kFloat32, {2, 2, 2, 5, 4},
                      [](Operands in, const Shape& at) { return Cached(in, 2, at); }));
  Expect(cases, "qattention_no_new_tokens", kKey, 1)
      .Attr("num_heads", 1)
      .Input(Iota(kUint8, {1, 0, 2}))
      .Constant(Iota(kInt8, {2, 6}))
      .Constant(Iota(kFloat32, {6}))
      .Constant(Scalar(kFloat32, 1))
      .Constant(Scalar(kFloat32, 1))
      .SkipInput()
      .SkipInput()
      .SkipInput()
      .Input(Iota(kFloat32, {2, 1, 1, 300, 2}))
      .Output(Iota(kFloat32, {1, 0, 2}))
      .Output(Iota(kFloat32, {2, 1, 1, 300, 2}));
  Start(cases, "short_scales", kFloat32, {8}).Fails("there are 24 columns");
  Start(cases, "rotary").Attr("do_rotary", 1).Fails("does not support do_rotary");
  Start(cases, "shared_buffer")
      .Attr("past_present_share_buffer", 1)
      .Fails("does not support past_present_share_buffer");
}

}  // namespace lampo::ops::quantized_attention
