#include "lampo/ops/integer/byte_product/cases_codes.h"
#include "lampo/ops/integer/integer_matmul_to_float/inputs.h"

namespace lampo::ops::integer_matmul_to_float {
namespace {

using byte_product::AnyCodes;
using byte_product::PowerScales;
using byte_product::SumOver;

// [2, 5, 9] times B.
CaseBuilder ToFloat(CaseList& cases, std::string_view name, DataType a, const TensorSpec& b) {
  return Expect(cases, Format("matmul_integer_to_float_{}", name), kToFloat, 1)
      .Input(AnyCodes(a, {2, 5, 9}))
      .Constant(b);
}

TensorSpec ScaledSums(DataType type) {
  return Formula(type, {2, 5, 7}, [](Operands in, const Shape& at) {
    const double sum = SumOver(9, [&](int64_t p) {
      return (in[kA].at({at[0], at[1], p}) - in[kAZeroPoint][0]) *
             (in[kB].at({at[0], p, at[2]}) - in[kBZeroPoint].at(at));
    });
    return sum * in[kAScale].at(at) * in[kBScale].at(at) + in[kToFloatBias].at(at);
  });
}

void AddToFloatCases(CaseList& cases) {
  const auto full = [&](std::string_view name, DataType b, const Shape& b_shape,
                        const Shape& a_scale, const Shape& b_scale) {
    const DataType a = b == kInt8 ? kUint8 : kInt8;
    return ToFloat(cases, name, a, AnyCodes(b, b_shape))
        .Input(PowerScales(a_scale))
        .Constant(PowerScales(b_scale))
        .Input(AnyCodes(a, {}))
        .Constant(AnyCodes(b, b_scale))
        .Constant(Random(kFloat32, {7}));
  };
  const TensorSpec y = ScaledSums(kFloat32);
  full("per_tensor", kInt8, {9, 7}, {}, {1}).Output(y).RunsAs({"lampo:IntegerLinear"});
  full("per_column", kUint8, {9, 7}, {}, {7}).Output(y).RunsAs({"lampo:IntegerLinear"});
  full("swapped_scales", kInt8, {9, 7}, {7}, {}).Output(y).RunsAs({kToFloat});
  full("batched", kInt8, {2, 9, 7}, {}, {2, 1, 7}).Output(y).RunsAs({kToFloat});
  full("two_vectors_of_scales", kInt8, {9, 7}, {7}, {7}).Fails("must be a single element");
  full("short_scales", kInt8, {9, 7}, {}, {6}).Fails("there are 7 columns");
  ToFloat(cases, "float16", kUint8, AnyCodes(kInt8, {9, 7}))
      .Input(Scalar(kFloat16, 0.125))
      .Constant(Scalar(kFloat16, 0.125))
      .Input(AnyCodes(kUint8, {}))
      .Constant(AnyCodes(kInt8, {}))
      .Constant(Random(kFloat16, {7}))
      .Output(ScaledSums(kFloat16));
}

void AddDynamicCases(CaseList& cases) {
  // The range gives a scale of 2 and a zero point of 5, so A is rounded to {-10, 4, 500, 4}.
  const auto small = [&](std::string_view name) {
    return Expect(cases, Format("dynamic_quantize_matmul_{}", name), kDynamic, 1)
        .Input(Data(kFloat32, {2, 2}, {-10, 3, 500, 5}));
  };
  const TensorSpec b = Data(kInt8, {2, 2}, {1, 127, -1, 127});
  small("per_column")
      .Constant(b)
      .Constant(Data(kFloat32, {2}, {1, 0.5}))
      .Constant(Data(kInt8, {2}, {0, 27}))
      .Constant(Data(kFloat32, {2}, {0.5, 1}))
      .Output(Data(kFloat32, {2, 2}, {-13.5, -299, 496.5, 25201}))
      .RunsAs({"DynamicQuantizeLinear", "lampo:IntegerLinear"});
  small("by_an_input")
      .Input(b)
      .Input(Scalar(kFloat32, 2))
      .Output(Data(kFloat32, {2, 2}, {-28, -1524, 992, 128016}))
      .RunsAs({kDynamic});
  small("long_bias")
      .Input(b)
      .Input(Scalar(kFloat32, 2))
      .SkipInput()
      .Input(Iota(kFloat32, {3}))
      .Fails("bias is [3], but there are 2 columns");
  ExpectGraph(cases, "dynamic_quantize_matmul_shares_its_codes", kDynamic, 21)
      .Input("x", Random(kFloat32, {5, 9}), {"rows", ""})
      .Constant("v", AnyCodes(kInt8, {9, 7}))
      .Constant("w", AnyCodes(kUint8, {9, 7}))
      .Constant("s", PowerScales({7}))
      .Node(kDynamic, {"x", "v", "s"}, {"p"})
      .Node(kDynamic, {"x", "w", "s"}, {"q"})
      .Node("Add", {"p", "q"}, {"y"})
      .Output("y")
      .RunsAs({"DynamicQuantizeLinear", "lampo:IntegerLinear", "lampo:IntegerLinear"});
}

}  // namespace

void AddCases(CaseList& cases) {
  AddToFloatCases(cases);
  AddDynamicCases(cases);
}

}  // namespace lampo::ops::integer_matmul_to_float
