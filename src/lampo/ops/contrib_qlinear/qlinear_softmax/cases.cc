#include "lampo/testing/cases.h"

#include <numbers>

#include "lampo/ops/contrib_qlinear/coded_operand/cases_coding.h"

namespace lampo::ops::qlinear_softmax {

void AddCases(CaseList& cases) {
  for (const coded_operand::CaseCoding& coding : coded_operand::kCaseCodings) {
    // The exponentials are in the ratios 1, 4, 4 and 1, and the result is in per cent, plus 2.
    const auto softmax = [&](std::string_view name, int opset, CaseBuilder::Names lowered) {
      CaseBuilder node = coding.Start(cases, Format("qlinear_softmax_{}", name),
                                      "com.microsoft:QLinearSoftmax", lowered);
      coding.Add(node.Input(Data(coding.type, {1, 2, 2}, {5, 7, 7, 5})), std::numbers::ln2, 9);
      coding.Add(node, 0.01, 2);
      return node.Attr("opset", opset);
    };
    softmax("along_one_axis", 13, {"DequantizeLinear", "Softmax", "QuantizeLinear"})
        .Output(Data(coding.type, {1, 2, 2}, {22, 82, 82, 22}));
    softmax("over_all_later_axes", 12,
            {"Flatten", "DequantizeLinear", "Softmax", "QuantizeLinear", "Reshape"})
        .Attr("axis", 1)
        .Output(Data(coding.type, {1, 2, 2}, {12, 42, 42, 12}));
    softmax("axis_out_of_range", 13, {}).Attr("axis", 3).Fails("axis 3");
  }
}

}  // namespace lampo::ops::qlinear_softmax
