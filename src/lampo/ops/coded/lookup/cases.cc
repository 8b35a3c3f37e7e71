#include "lampo/ops/coded/coding/cases.h"

namespace lampo::ops::lookup {

void AddCases(CaseList& cases) {
  const TensorSpec reversed = Formula(
      kUint8, {256}, [](Operands, const Shape& at) { return 255 - static_cast<double>(at[0]); });
  Expect(cases, "lookup_negative_codes", "lampo:Lookup", 1)
      .Attr("table", reversed)
      .Input(Data(kInt8, {3}, {-128, -1, 5}))
      .Output(Data(kUint8, {3}, {127, 0, 250}));
  Expect(cases, "lookup_short_table", "lampo:Lookup", 1)
      .Attr("table", Iota(kUint8, {255}))
      .Input(Iota(kUint8, {3}))
      .Fails("must be 256 of int8 or uint8");

  using coding::EndQuantized;
  const auto start = [&](const char* name) {
    return coding::AfterDequantizing(cases, Format("lookup_{}", name), "lampo:Lookup");
  };
  start("drops_a_pair_that_changes_nothing")
      .Node("QuantizeLinear", {"v", "s", "z"}, {"same"})
      .Node("BitwiseNot", {"same"}, {"y"})
      .Output("y")
      .RunsAs({"BitwiseNot"});
  start("changes_the_type")
      .Node("QuantizeLinear", {"v", "s", "signed"}, {"y"})
      .Output("y")
      .RunsAs({"lampo:Lookup"});
  EndQuantized(start("takes_a_function").Node("Softplus", {"v"}, {"f"}), "f")
      .RunsAs({"lampo:Lookup"});
  EndQuantized(start("keeps_the_rounding_of_a_gate")
                   .Constant("fine", Scalar(kFloat32, 0.07))
                   .Node("Sigmoid", {"v"}, {"gate"})
                   .Node("QuantizeLinear", {"gate", "fine"}, {"codes"})
                   .Node("DequantizeLinear", {"codes", "fine"}, {"rounded"})
                   .Node("Mul", {"v", "rounded"}, {"f"}),
               "f")
      .RunsAs({"lampo:Lookup"});
  const auto divided = [&](const char* name, const Shape& shape) {
    return EndQuantized(
        start(name).Constant("by", Random(kFloat32, shape, 1, 2)).Node("Div", {"v", "by"}, {"f"}),
        "f");
  };
  divided("takes_one_constant", {1, 1}).RunsAs({"lampo:Lookup"});
  divided("leaves_several_constants", {4}).RunsAs({"DequantizeLinear", "Div", "QuantizeLinear"});
  divided("leaves_a_higher_rank", {1, 1, 1, 1, 1})
      .RunsAs({"DequantizeLinear", "Div", "QuantizeLinear"});
  EndQuantized(start("leaves_two_tensors")
                   .Input("other", Random(kUint8, {2, 4, 5, 4}, 0, 255))
                   .Node("DequantizeLinear", {"other", "s", "z"}, {"w"})
                   .Node("Max", {"v", "w"}, {"f"}),
               "f")
      .RunsAs({"DequantizeLinear", "DequantizeLinear", "Max", "QuantizeLinear"});
}

}  // namespace lampo::ops::lookup
