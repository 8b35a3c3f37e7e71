#include "lampo/testing/cases.h"

#include "lampo/ops/contrib_qlinear/coded_operand/cases_coding.h"

namespace lampo::ops::qlinear_pool {
namespace {

using coded_operand::CaseCoding;

// X stands for -2, 2, 4, 10, 0 and 16. The result has steps of 1 from 20.
CaseBuilder WithImage(CaseBuilder node, const CaseCoding& coding, const Shape& shape) {
  coding.Add(node.Input(Data(coding.type, shape, {2, 4, 5, 8, 3, 11})), 2, 3);
  coding.Add(node, 1, 20);
  return node;
}

void AddWindows(CaseList& cases, const CaseCoding& coding) {
  const auto pool = [&](std::string_view name, CaseBuilder::Names lowered, const Shape& shape) {
    return WithImage(coding.Start(cases, Format("qlinear_pool_{}", name),
                                  "com.microsoft:QLinearAveragePool", lowered),
                     coding, shape)
        .IntsAttr("kernel_shape", {2})
        .IntsAttr("pads", {1, 0});
  };
  const CaseBuilder::Names lowered = {"DequantizeLinear", "AveragePool", "QuantizeLinear"};
  pool("skips_padding", lowered, {1, 2, 3})
      .Output(Data(coding.type, {1, 2, 3}, {18, 20, 23, 30, 25, 28}));
  pool("counts_padding", lowered, {1, 2, 3})
      .Attr("count_include_pad", 1)
      .Output(Data(coding.type, {1, 2, 3}, {19, 20, 23, 25, 25, 28}));
  pool("channels_last", {"lampo:QuantizedPool"}, {1, 3, 2})
      .Attr("channels_last", 1)
      .Output(Data(coding.type, {1, 3, 2}, {18, 22, 21, 26, 22, 33}));
  pool("of_a_matrix", {}, {2, 3}).Fails("rank");
}

}  // namespace

void AddCases(CaseList& cases) {
  for (const CaseCoding& coding : coded_operand::kCaseCodings) {
    AddWindows(cases, coding);
    WithImage(coding.Start(cases, "qlinear_pool_global", "com.microsoft:QLinearGlobalAveragePool",
                           {"DequantizeLinear", "GlobalAveragePool", "QuantizeLinear"}),
              coding, {1, 2, 3})
        .Output(Data(coding.type, {1, 2, 1}, {21, 29}));
  }
}

}  // namespace lampo::ops::qlinear_pool
