// Gives the cases of QLinear operators their scales and zero points.
#pragma once

#include "lampo/testing/cases.h"

namespace lampo::ops::coded_operand {

/// How one case has its codes, and whether it is to be lowered.
struct CaseCoding {
  /// Appends a scale and a zero point.
  void Add(CaseBuilder& node, double scale, int zero_point) const {
    if (constant) {
      node.Constant(Scalar(kFloat32, scale));
    } else {
      node.Input(Scalar(kFloat32, scale));
    }
    node.Constant(Scalar(type, zero_point));
  }

  CaseBuilder Start(CaseList& cases, std::string_view name, std::string_view key,
                    CaseBuilder::Names lowered) const {
    CaseBuilder node = Expect(
        cases, Format("{}_{}_{}", name, type, constant ? "lowered" : "scales_as_inputs"), key, 1);
    return constant ? node.RunsAs(lowered) : node.RunsAs({key});
  }

  DataType type;
  bool constant;
};

inline constexpr CaseCoding kCaseCodings[] = {
    {kUint8, true}, {kUint8, false}, {kInt8, true}, {kInt8, false}};

}  // namespace lampo::ops::coded_operand
