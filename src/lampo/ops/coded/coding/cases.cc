#include "lampo/ops/coded/coding/cases.h"

namespace lampo::ops::coding {
namespace {

CaseBuilder Moving(CaseList& cases, std::string_view name) {
  return AfterDequantizing(cases, Format("moved_codes_{}", name), "QuantizeLinear");
}

CaseBuilder EndAsItBegan(CaseBuilder graph) {
  return graph.Node("QuantizeLinear", {"m", "s", "z"}, {"y"}).Output("y");
}

void AddMoveCases(CaseList& cases) {
  EndAsItBegan(Moving(cases, "through_a_chain")
                   .Node("Flatten", {"v"}, {"flat"})
                   .Node("Transpose", {"flat"}, {"m"}))
      .RunsAs({"Flatten", "Transpose"});
  EndQuantized(Moving(cases, "are_requantised_after")
                   .Constant("rows", Ints({1, 0, 1}))
                   .Node("Gather", {"v", "rows"}, {"m"}),
               "m")
      .RunsAs({"Gather", "lampo:Lookup"});
  EndAsItBegan(Moving(cases, "through_the_second_part_of_a_split")
                   .Node("Split", {"v"}, {"unused", "m"})
                   .Attr("num_outputs", 2))
      .RunsAs({"Split"});
  const auto padded = [&](const char* name, double value) {
    return EndAsItBegan(Moving(cases, name)
                            .Constant("pads", Ints({0, 0, 1, 0, 0, 1, 0, 2}))
                            .Constant("value", Scalar(kFloat32, value))
                            .Node("Pad", {"v", "pads", "value"}, {"m"}));
  };
  padded("are_padded_with_their_zero_point", 0).RunsAs({"Pad"});
  padded("are_not_padded_with_others", 0.3).RunsAs({"DequantizeLinear", "Pad", "QuantizeLinear"});
  const auto resized = [&](const char* name, const char* mode) {
    return EndAsItBegan(Moving(cases, name)
                            .Constant("scales", Data(kFloat32, {4}, {1, 1, 2, 2}))
                            .Node("Resize", {"v", "", "scales"}, {"m"})
                            .Attr("mode", mode));
  };
  resized("are_picked", "nearest").RunsAs({"Resize"});
  resized("are_not_blended", "linear").RunsAs({"DequantizeLinear", "Resize", "QuantizeLinear"});
  Moving(cases, "are_not_quantised_by_channel")
      .Constant("scales", Data(kFloat32, {2}, {0.5, 0.25}))
      .Node("Transpose", {"v"}, {"m"})
      .Node("QuantizeLinear", {"m", "scales"}, {"y"})
      .Attr("axis", -1)
      .Output("y")
      .RunsAs({"DequantizeLinear", "Transpose", "QuantizeLinear"});
}

void AddConcatCases(CaseList& cases) {
  EndAsItBegan(Moving(cases, "are_concatenated")
                   .Node("DequantizeLinear", {"x", "s2", "z2"}, {"other"})
                   .Node("Concat", {"v", "other"}, {"m"})
                   .Attr("axis", 1))
      .RunsAs({"lampo:Lookup", "Concat"});
  EndAsItBegan(
      Moving(cases, "are_not_concatenated_twice").Node("Concat", {"v", "v"}, {"m"}).Attr("axis", 1))
      .Output("m")
      .RunsAs({"DequantizeLinear", "Concat", "QuantizeLinear"});
}

}  // namespace

CaseBuilder AfterDequantizing(CaseList& cases, std::string_view name, std::string_view tag,
                              int opset) {
  return ExpectGraph(cases, name, tag, opset)
      .Input("x", Random(kUint8, {2, 4, 5, 4}, 0, 255))
      .Constant("s", Scalar(kFloat32, 0.125))
      .Constant("z", Scalar(kUint8, 120))
      .Constant("s2", Scalar(kFloat32, 0.25))
      .Constant("z2", Scalar(kUint8, 77))
      .Constant("signed", Scalar(kInt8, -3))
      .Node("DequantizeLinear", {"x", "s", "z"}, {"v"});
}

CaseBuilder EndQuantized(CaseBuilder graph, std::string_view value) {
  return graph.Node("QuantizeLinear", {value, "s2", "z2"}, {"y"}).Output("y");
}

void AddCases(CaseList& cases) {
  AddMoveCases(cases);
  AddConcatCases(cases);
}

}  // namespace lampo::ops::coding
