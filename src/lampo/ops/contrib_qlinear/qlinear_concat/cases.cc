#include "lampo/testing/cases.h"

#include "lampo/ops/contrib_qlinear/coded_operand/cases_coding.h"

namespace lampo::ops::qlinear_concat {

void AddCases(CaseList& cases) {
  for (const coded_operand::CaseCoding& coding : coded_operand::kCaseCodings) {
    // The first part has the result's coding, and the second stands for -2, 0, 2 and 6.
    const auto join = [&](std::string_view name, int axis, DataType second) {
      CaseBuilder node = coding.Start(cases, Format("qlinear_concat_{}", name),
                                      "com.microsoft:QLinearConcat", {"lampo:Lookup", "Concat"});
      coding.Add(node, 0.5, 10);
      coding.Add(node.Input(Data(coding.type, {2, 1}, {1, 99})), 0.5, 10);
      coding.Add(node.Input(Data(second, {2, 2}, {0, 1, 2, 4})), 2, 1);
      return node.Attr("axis", axis);
    };
    join("recodes", -1, coding.type).Output(Data(coding.type, {2, 3}, {1, 6, 10, 99, 14, 22}));
    join("of_other_widths", 0, coding.type).Fails("they differ on axis 1");
    join("of_floats", 1, kFloat32).Fails("input 5 is float32");
    join("without_a_scale", 1, coding.type).Input(Iota(coding.type, {2, 1})).Fails("7 inputs");
  }
}

}  // namespace lampo::ops::qlinear_concat
