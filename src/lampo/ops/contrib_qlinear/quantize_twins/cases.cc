#include "lampo/testing/cases.h"

namespace lampo::ops::quantize_twins {

void AddCases(CaseList& cases) {
  constexpr std::string_view kQuantize = "com.microsoft:QuantizeLinear";
  constexpr std::string_view kDequantize = "com.microsoft:DequantizeLinear";
  for (const DataType type : TypesOf(kQuantize, "T2")) {
    const TensorSpec values = Data(kFloat32, {2, 2}, {-0.5, 2, -4, 6});
    const TensorSpec coded = Data(type, {2, 2}, {0, 5, 1, 6});
    const auto by_row = [&](std::string_view name, std::string_view key, const TensorSpec& x) {
      return Expect(cases, Format("quantize_twins_{}_{}", name, type), key, 1)
          .Input(x)
          .Constant(Data(kFloat32, {2}, {0.5, 2}))
          .Constant(Data(type, {2}, {1, 3}))
          .Attr("axis", 0);
    };
    by_row("to", kQuantize, values).Output(coded).RunsAs({"QuantizeLinear"});
    by_row("from", kDequantize, coded).Output(values).RunsAs({"DequantizeLinear"});
  }
  // In float16 the quotient would be 2730.
  Expect(cases, "quantize_twins_divide_in_float32", kQuantize, 1)
      .Input(Data(kFloat16, {1}, {8192}))
      .Constant(Scalar(kFloat16, 3))
      .Constant(Scalar(kInt16, 0))
      .Output(Data(kInt16, {1}, {2731}));
  Expect(cases, "quantize_twins_too_many_scales", kDequantize, 1)
      .Input(Iota(kUint8, {3, 2}))
      .Constant(Iota(kFloat32, {3}))
      .Fails("axis 1 of x has length 2");
}

}  // namespace lampo::ops::quantize_twins
