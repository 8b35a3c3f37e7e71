#include "lampo/testing/cases.h"

#include "lampo/ops/contrib_qlinear/coded_operand/cases_coding.h"

namespace lampo::ops::qlinear_elementwise {
namespace {

using coded_operand::CaseCoding;

// A stands for the column (-1, 1.5) and B for the row (-2, 0, 3). The result has steps of 1
// from 11.
CaseBuilder WithOperands(CaseBuilder node, const CaseCoding& coding) {
  coding.Add(node.Input(Data(coding.type, {2, 1}, {2, 7})), 0.5, 4);
  coding.Add(node.Input(Data(coding.type, {3}, {0, 8, 20})), 0.25, 8);
  coding.Add(node, 1, 11);
  return node;
}

// X stands for (-20, -1, 0, 1, 20).
CaseBuilder WithOperand(CaseBuilder node, const CaseCoding& coding, double scale, int zero_point) {
  coding.Add(node.Input(Data(coding.type, {5}, {0, 38, 40, 42, 80})), 0.5, 40);
  coding.Add(node, scale, zero_point);
  return node;
}

void AddEachOperator(CaseList& cases, const CaseCoding& coding) {
  constexpr std::string_view kIn = "DequantizeLinear";
  constexpr std::string_view kOut = "QuantizeLinear";
  const DataType type = coding.type;
  WithOperands(coding.Start(cases, "qlinear_add_rounds_ties_to_even", "com.microsoft:QLinearAdd",
                            {"lampo:QuantizedBinary"}),
               coding)
      .Output(Data(type, {2, 3}, {8, 10, 13, 11, 13, 15}));
  WithOperands(
      coding.Start(cases, "qlinear_mul", "com.microsoft:QLinearMul", {"lampo:QuantizedBinary"}),
      coding)
      .Output(Data(type, {2, 3}, {13, 11, 8, 8, 11, 15}));
  WithOperands(
      coding.Start(cases, "qlinear_where", "com.microsoft:QLinearWhere", {kIn, kIn, "Where", kOut})
          .Input(Data(kBool, {3}, {false, true, false})),
      coding)
      .Output(Data(type, {2, 3}, {9, 10, 14, 9, 13, 14}));
  WithOperand(
      coding.Start(cases, "qlinear_sigmoid", "com.microsoft:QLinearSigmoid", {"lampo:Lookup"}),
      coding, 0.01, 3)
      .Output(Data(type, {5}, {3, 30, 53, 76, 103}));
  WithOperand(coding.Start(cases, "qlinear_leaky_relu_saturates", "com.microsoft:QLinearLeakyRelu",
                           {"lampo:Lookup"}),
              coding, 0.0625, 100)
      .Attr("alpha", 0.25)
      .Output(Data(type, {5}, {20, 96, 100, 116, type == kInt8 ? 127 : 255}));
}

CaseBuilder WithoutZeroPoints(CaseList& cases, std::string_view name, const TensorSpec& scale) {
  return Expect(cases, Format("qlinear_add_{}", name), "com.microsoft:QLinearAdd", 1)
      .Input(Data(kInt8, {2}, {-100, 3}))
      .Constant(scale)
      .SkipInput()
      .Constant(Scalar(kInt8, -5))
      .Constant(Scalar(kFloat32, 1))
      .SkipInput()
      .Constant(Scalar(kFloat32, 1));
}

}  // namespace

void AddCases(CaseList& cases) {
  for (const CaseCoding& coding : coded_operand::kCaseCodings) AddEachOperator(cases, coding);
  WithoutZeroPoints(cases, "without_zero_points", Data(kFloat32, {1}, {2}))
      .Output(Data(kInt8, {2}, {-128, 1}));
  WithoutZeroPoints(cases, "with_two_scales", Data(kFloat32, {2}, {2, 2})).Fails("A_scale");
}

}  // namespace lampo::ops::qlinear_elementwise
