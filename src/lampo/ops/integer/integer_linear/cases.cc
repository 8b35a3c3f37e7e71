#include <algorithm>

#include "lampo/ops/integer/byte_product/cases_codes.h"
#include "lampo/ops/integer/integer_linear/inputs.h"

namespace lampo::ops::integer_linear {
namespace {

using byte_product::AnyCodes;
using byte_product::PowerScales;

constexpr std::string_view kKey = "lampo:IntegerLinear";
constexpr std::string_view kDynamic = "DynamicQuantizeLinear";
constexpr std::string_view kDequantize = "DequantizeLinear";

void AddKernelCases(CaseList& cases) {
  const int64_t rows = cases.Size(7, 128);
  const int64_t k = cases.Size(21, 384);
  const int64_t n = cases.Size(19, 1536);
  const auto start = [&](std::string_view name, const Shape& per_w) {
    return Expect(cases, Format("integer_linear_{}", name), kKey, 1)
        .Attr("alpha", 0.5)
        .Attr("activation", "leaky_relu")
        .Attr("activation_alpha", 0.25)
        .Input(AnyCodes(kUint8, {1, rows, k}))
        .Constant(AnyCodes(kInt8, {k, n}))
        .Constant(Iota(kFloat32, {n}))
        .Input(Iota(kFloat32, {1, rows, n}, -60))
        .Input(PowerScales({}))
        .Input(AnyCodes(kUint8, {}))
        .Constant(PowerScales(per_w))
        .Constant(AnyCodes(kInt8, per_w));
  };
  const auto value = [k](Operands in, const Shape& at) {
    const double sum = byte_product::SumOver(k, [&](int64_t p) {
      return (in[kX].at({0, at[1], p}) - in[kXZeroPoint][0]) *
             (in[kWeight].at({p, at[2]}) - in[kWeightZeroPoint].at(at));
    });
    const double x = sum * in[kXScale][0] * in[kWeightScale].at(at) / 2 + in[kBias].at(at) +
                     in[kResidual].at(at);
    return std::max(x, x / 4);
  };
  start("to_floats", {n}).Output(Formula(kFloat32, {1, rows, n}, value)).Benchmark();
  start("to_codes", {})
      .Constant(Scalar(kFloat32, 0.25))
      .Constant(Scalar(kUint8, 9))
      .Output(Formula(kUint8, {1, rows, n}, [value](Operands in, const Shape& at) {
        return std::clamp(std::nearbyint(4 * value(in, at)) + 9, 0.0, 255.0);
      }));
  start("short_scales", {2}).Fails("there are 19 columns");
}

// "floats" are the sums of the codes of x, [batch, 6, 6], by "w"; "both" is their scale.
CaseBuilder Dynamic(CaseList& cases, std::string_view name, const Shape& per_w,
                    const Shape& w = {6, 6}) {
  return ExpectGraph(cases, Format("integer_linear_dynamic_{}", name), kKey, 21)
      .Input("x", Random(kFloat32, {2, 6, 6}), {"batch", "", ""})
      .Constant("w", AnyCodes(kInt8, w))
      .Constant("w_scale", PowerScales(per_w))
      .Constant("w_zero", AnyCodes(kInt8, {6}))
      .Constant("b", Random(kFloat32, {6}))
      .Node(kDynamic, {"x"}, {"codes", "scale", "zero"})
      .Node("Mul", {"scale", "w_scale"}, {"both"})
      .Node("MatMulInteger", {"codes", "w", "zero", "w_zero"}, {"sums"})
      .Node("Cast", {"sums"}, {"floats"})
      .Attr("to", kFloat32)
      .Output("y")
      .Tolerance(1e-5, 1e-5);
}

void AddDynamicCases(CaseList& cases) {
  Dynamic(cases, "takes_bias_activation_and_residual", {6})
      .Node("Mul", {"floats", "both"}, {"p"})
      .Node("Add", {"b", "p"}, {"biased"})
      .Node("Gelu", {"biased"}, {"active"})
      .Node("Add", {"active", "x"}, {"y"})
      .RunsAs({kDynamic, kKey});
  Dynamic(cases, "takes_the_sum_of_a_skip_norm", {})
      .Node("Mul", {"both", "floats"}, {"p"})
      .Node("com.microsoft:SkipLayerNormalization", {"p", "x", "b", "b", "b"}, {"y"})
      .RunsAs({kDynamic, kKey, "LayerNormalization"});
  Dynamic(cases, "with_one_scale", {6})
      .Node("Mul", {"floats", "w_scale"}, {"y"})
      .RunsAs({kDynamic, kKey});
  Dynamic(cases, "not_scaled_by_rows", {6, 1})
      .Node("Mul", {"floats", "w_scale"}, {"y"})
      .RunsAs({kDynamic, "MatMulInteger", "Cast", "Mul"});
  Dynamic(cases, "not_by_a_batch_of_weights", {}, {1, 6, 6})
      .Node("Mul", {"floats", "w_scale"}, {"y"})
      .RunsAs({kDynamic, "MatMulInteger", "Cast", "Mul"});
  Dynamic(cases, "not_with_sums_in_use", {})
      .Node("Mul", {"floats", "w_scale"}, {"y"})
      .Output("sums")
      .RunsAs({kDynamic, "MatMulInteger", "Cast", "Mul"});
}

// Large enough for the weight not to be folded into floats straight away.
constexpr int64_t kSide = 132;

// "x" is [rows, kSide] and "w" is [kSide, kSide], both dequantised.
CaseBuilder Static(CaseList& cases, std::string_view name, const Shape& per_w, int axis = 1) {
  return ExpectGraph(cases, Format("integer_linear_static_{}", name), kKey, 21)
      .Input("codes", AnyCodes(kUint8, {5, kSide}), {"rows", ""})
      .Constant("scale", PowerScales({}))
      .Constant("zero", Scalar(kUint8, 120))
      .Constant("w_codes", AnyCodes(kInt8, {kSide, kSide}))
      .Constant("w_scale", PowerScales(per_w))
      .Constant("w_zero", Random(kInt8, per_w, -5, 5))
      .Constant("b", Iota(kFloat32, {kSide}, -60))
      .Constant("y_scale", Scalar(kFloat32, 0.5))
      .Node(kDequantize, {"codes", "scale", "zero"}, {"x"})
      .Node(kDequantize, {"w_codes", "w_scale", "w_zero"}, {"w"})
      .Attr("axis", axis)
      .Output("y")
      .Tolerance(1e-5, 1e-4);
}

void AddStaticCases(CaseList& cases) {
  Static(cases, "matmul", {kSide})
      .Node("MatMul", {"x", "w"}, {"p"})
      .Node("Add", {"p", "b"}, {"biased"})
      .Node("Relu", {"biased"}, {"active"})
      .Node("QuantizeLinear", {"active", "y_scale"}, {"y"})
      .RunsAs({kKey});
  Static(cases, "gemm", {kSide}, 0)
      .Node("Gemm", {"x", "w", "b"}, {"y"})
      .Attr("transB", 1)
      .Attr("alpha", 0.5)
      .Attr("beta", 2.0)
      .RunsAs({kKey});
  Static(cases, "transposed_weight", {kSide}, -2)
      .Node("Transpose", {"w"}, {"t"})
      .Node("MatMul", {"x", "t"}, {"y"})
      .RunsAs({kKey});
  Static(cases, "keeps_a_quantize_for_each_column", {})
      .Constant("y_scales", PowerScales({kSide}, 0.5))
      .Node("MatMul", {"x", "w"}, {"p"})
      .Node("QuantizeLinear", {"p", "y_scales"}, {"y"})
      .RunsAs({kKey, "QuantizeLinear"});
  Static(cases, "not_scaled_along_the_sum", {kSide}, 0)
      .Node("MatMul", {"x", "w"}, {"y"})
      .RunsAs({kDequantize, "lampo:Linear"});
  const auto of_inputs = [&](std::string_view name) {
    return Static(cases, name, {})
        .Input("other", AnyCodes(kInt8, {2, kSide, 3}))
        .Node(kDequantize, {"other", "scale"}, {"v"});
  };
  of_inputs("two_inputs")
      .Node("MatMul", {"x", "v"}, {"p"})
      .Node("QuantizeLinear", {"p", "y_scale", "zero"}, {"y"})
      .RunsAs({"QLinearMatMul"});
  of_inputs("two_inputs_to_floats")
      .Node("MatMul", {"x", "v"}, {"y"})
      .RunsAs({kDequantize, kDequantize, "MatMul"});
}

}  // namespace

void AddCases(CaseList& cases) {
  AddKernelCases(cases);
  AddDynamicCases(cases);
  AddStaticCases(cases);
}

}  // namespace lampo::ops::integer_linear
