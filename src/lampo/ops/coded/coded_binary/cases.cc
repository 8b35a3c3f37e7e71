#include "lampo/ops/coded/coding/cases.h"

namespace lampo::ops::coded_binary {

void AddCases(CaseList& cases) {
  const auto sum = [&](const char* name) {
    return Expect(cases, Format("quantized_binary_{}", name), "lampo:QuantizedBinary", 1)
        .Input(Data(kInt8, {4}, {-128, 1, 3, 127}))
        .Input(Data(kUint8, {4}, {0, 2, 2, 255}));
  };
  sum("rounds_ties_to_even_and_saturates")
      .Attr("a_scale", 0.5)
      .Attr("b_zero_point", 2)
      .Attr("y_zero_point", 1)
      .Output(Data(kUint8, {4}, {0, 1, 3, 255}));
  sum("zero_scale").Attr("y_scale", 0.0).Fails("y_scale is 0, but must be positive");
  sum("zero_point_beyond_its_type").Attr("a_zero_point", 128).Fails("which is no int8");
  sum("crossed_limits").Attr("y_min", 1.0).Attr("y_max", 0.0).Fails("y_min is 1, but y_max is 0");

  using coding::EndQuantized;
  const auto start = [&](std::string_view name, const Shape& shape = {2, 4, 5, 4}) {
    return coding::AfterDequantizing(cases, Format("quantized_binary_{}", name),
                                     "lampo:QuantizedBinary")
        .Input("other", Random(kInt8, shape, -128, 127))
        .Constant("odd", Scalar(kFloat32, 0.037))
        .Node("DequantizeLinear", {"other", "odd", "signed"}, {"w"});
  };
  for (const char* key : {"Add", "Sub", "Mul"}) {
    EndQuantized(start(Format("takes_{}", key), {4, 1, 1}).Node(key, {"w", "v"}, {"f"}), "f")
        .RunsAs({"lampo:QuantizedBinary"});
  }
  EndQuantized(start("takes_a_relu").Node("Add", {"v", "w"}, {"f"}).Node("Relu", {"f"}, {"r"}), "r")
      .RunsAs({"lampo:QuantizedBinary"});
  EndQuantized(start("takes_floats")
                   .Constant("bias", Random(kFloat32, {4}))
                   .Node("Sub", {"bias", "w"}, {"f"}),
               "f")
      .RunsAs({"lampo:QuantizedBinary"});
  EndQuantized(
      start("leaves_another_activation").Node("Add", {"v", "w"}, {"f"}).Node("Tanh", {"f"}, {"r"}),
      "r")
      .RunsAs({"DequantizeLinear", "DequantizeLinear", "Add", "Tanh", "QuantizeLinear"});
  EndQuantized(start("leaves_a_sum_that_is_read").Node("Add", {"v", "w"}, {"f"}), "f")
      .Output("f")
      .RunsAs({"DequantizeLinear", "DequantizeLinear", "Add", "QuantizeLinear"});
}

}  // namespace lampo::ops::coded_binary
