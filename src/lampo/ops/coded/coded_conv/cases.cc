#include "lampo/ops/coded/coding/cases.h"

namespace lampo::ops::coded_conv {
namespace {

using coding::EndQuantized;

constexpr const char* kCodedConv = "lampo:QuantizedConv";

void AddOperatorCases(CaseList& cases) {
  // Less their zero points, the image is (-2, 1, 8) and the filters are (1, 2) and (-3, 0).
  const auto line = [&](const char* name) {
    return Expect(cases, Format("quantized_conv_{}", name), kCodedConv, 1)
        .IntsAttr("pads", {1, 0})
        .Input(Data(kUint8, {1, 3, 1}, {0, 3, 10}))
        .Input(Data(kInt8, {2, 1, 2}, {1, 2, -2, 1}))
        .Input(Scalar(kUint8, 2))
        .Input(Data(kInt8, {2}, {0, 1}))
        .Input(Data(kInt32, {2}, {0, 1}));
  };
  line("sums").Output(Data(kInt32, {1, 3, 2}, {-4, 1, 0, 7, 17, -2}));
  const auto scaled = [&](const char* name, DataType type) {
    return line(name)
        .Attr("output_dtype", type)
        .Input(Scalar(kFloat32, 0.5))
        .Input(Data(kFloat32, {2}, {1, 2}));
  };
  scaled("floats", kFloat32)
      .Input(Data(kFloat32, {2}, {0.25, 0}))
      .Input(Iota(kFloat32, {1, 3, 2}))
      .Output(Data(kFloat32, {1, 3, 2}, {-1.75, 2, 2.25, 10, 12.75, 3}));
  scaled("codes_plus_codes", kInt8)
      .Attr("y_zero_point", 1)
      .Attr("augend_scale", 2.0)
      .Attr("sum_min", 0.0)
      .SkipInput()
      .SkipInput()
      .Input(Iota(kUint8, {1, 3, 2}))
      .Output(Data(kInt8, {1, 3, 2}, {0, 5, 4, 19, 22, 3}));
  line("scaled_sums").Input(Scalar(kFloat32, 1)).Fails("a result of int32 takes no x_scale");
  line("another_type").Attr("output_dtype", kInt16).Fails("output_dtype is int16");
  scaled("table_of_floats", kFloat32).Attr("table", Iota(kUint8, {256})).Fails("no such table");
  scaled("short_shift", kFloat32).Input(Iota(kFloat32, {1})).Fails("there are 2 output channels");
}

// Adds the codes of a filter, "w", and their scales, "ws".
CaseBuilder WithFilter(CaseList& cases, std::string_view name, int64_t inputs = 4) {
  return coding::AfterDequantizing(cases, Format("quantized_conv_{}", name), kCodedConv)
      .Constant("w", Random(kInt8, {4, inputs, 3, 3}, -128, 127))
      .Constant("ws", Data(kFloat32, {4}, {0x1p-8, 0x1p-9, 0x1p-7, 0x1p-8}))
      .Constant("b", Random(kInt32, {4}, -9000, 9000));
}

// "c" is a Conv of dequantised operands, with the shape of "v".
CaseBuilder AfterConv(CaseList& cases, std::string_view name, const char* bias = "bias",
                      int axis = 0, int group = 1) {
  return WithFilter(cases, name, 4 / group)
      .Constant("floats", Data(kFloat32, {4}, {0x1p-13, -1, 2.5, 0}))
      .Node("Mul", {"s", "ws"}, {"units"})
      .Node("DequantizeLinear", {"b", "units"}, {"bias"})
      .Attr("axis", 0)
      .Node("DequantizeLinear", {"w", "ws"}, {"filter"})
      .Attr("axis", axis)
      .Node("Conv", {"v", "filter", bias}, {"c"})
      .Attr("group", group)
      .IntsAttr("pads", {1, 1, 1, 1});
}

void RunsAsOneConv(CaseBuilder graph) { graph.RunsAs({"Transpose", kCodedConv, "Transpose"}); }

void AddIntegerOperatorCases(CaseList& cases) {
  const auto linear = [&](CaseBuilder graph, const char* scale) {
    return graph.Constant("wz", Data(kInt8, {4}, {0, 5, -7, 0}))
        .Node("QLinearConv", {"x", "s", "z", "w", "ws", "wz", scale, "signed", "b"}, {"y"})
        .Output("y");
  };
  RunsAsOneConv(linear(WithFilter(cases, "takes_QLinearConv"), "s2"));
  linear(WithFilter(cases, "leaves_a_late_scale").Input("late", Scalar(kFloat32, 0.3)), "late")
      .RunsAs({"QLinearConv"});
  RunsAsOneConv(WithFilter(cases, "takes_ConvInteger")
                    .Node("ConvInteger", {"x", "w", "z"}, {"y"})
                    .Output("y"));
  WithFilter(cases, "leaves_a_late_filter")
      .Node("ConvInteger", {"x", "x"}, {"y"})
      .Output("y")
      .RunsAs({"ConvInteger"});
  AfterConv(cases, "takes_dynamic_quantisation")
      .Constant("shift", Random(kFloat32, {1, 4, 1, 1}))
      .Node("DynamicQuantizeLinear", {"c"}, {"codes", "step", "zero"})
      .Node("Mul", {"step", "s"}, {"unit"})
      .Node("ConvInteger", {"codes", "w", "zero"}, {"sums"})
      .Node("Cast", {"sums"}, {"wide"})
      .Attr("to", kFloat32)
      .Node("Mul", {"wide", "unit"}, {"scaled"})
      .Node("Add", {"scaled", "shift"}, {"y"})
      .Output("y")
      .RunsAs({"Transpose", kCodedConv, "DynamicQuantizeLinear", "Mul", kCodedConv, "Transpose"});
}

void AddDequantizedCases(CaseList& cases) {
  RunsAsOneConv(EndQuantized(AfterConv(cases, "takes_a_quantised_conv"), "c"));
  RunsAsOneConv(EndQuantized(AfterConv(cases, "takes_a_float_bias", "floats"), "c"));
  RunsAsOneConv(EndQuantized(AfterConv(cases, "takes_a_depthwise_conv", "", 0, 4), "c"));
  RunsAsOneConv(AfterConv(cases, "gives_floats").Output("c"));
  AfterConv(cases, "leaves_scales_of_input_channels", "bias", 1)
      .Output("c")
      .RunsAs({"DequantizeLinear", "Conv"});
  RunsAsOneConv(EndQuantized(AfterConv(cases, "takes_a_clip")
                                 .Constant("low", Scalar(kFloat32, -0.3))
                                 .Constant("high", Scalar(kFloat32, 6))
                                 .Node("Clip", {"c", "low", "high"}, {"r"}),
                             "r"));
  RunsAsOneConv(AfterConv(cases, "takes_a_scale_and_a_shift")
                    .Constant("factors", Data(kFloat32, {4, 1, 1}, {2, -1, 0.5, 4}))
                    .Node("Add", {"c", "factors"}, {"shifted"})
                    .Node("Mul", {"factors", "shifted"}, {"y"})
                    .Output("y"));
  AfterConv(cases, "leaves_a_shift_after_an_activation")
      .Node("Relu", {"c"}, {"r"})
      .Node("Add", {"r", "s"}, {"y"})
      .Output("y")
      .RunsAs({"Transpose", kCodedConv, "Add", "Transpose"});
  EndQuantized(AfterConv(cases, "leaves_floats_that_are_read"), "c")
      .Output("c")
      .RunsAs({"Transpose", kCodedConv, "Transpose", "QuantizeLinear"});
}

// "a" and "r" are the results of two convolutions in a row, each quantised and dequantised.
CaseBuilder AfterTwoConvs(CaseList& cases, std::string_view name) {
  return AfterConv(cases, name)
      .Constant("s3", Scalar(kFloat32, 0.5))
      .Node("QuantizeLinear", {"c", "s2", "z2"}, {"first"})
      .Node("DequantizeLinear", {"first", "s2", "z2"}, {"a"})
      .Node("Conv", {"a", "filter"}, {"c2"})
      .IntsAttr("pads", {1, 1, 1, 1})
      .Node("QuantizeLinear", {"c2", "s3", "z"}, {"second"})
      .Node("DequantizeLinear", {"second", "s3", "z"}, {"r"});
}

void AddBlockCases(CaseList& cases) {
  const auto runs_as_two = [](const CaseBuilder& graph) {
    EndQuantized(graph, "f").RunsAs({"Transpose", kCodedConv, kCodedConv, "Transpose"});
  };
  runs_as_two(AfterTwoConvs(cases, "takes_a_table").Node("HardSwish", {"r"}, {"f"}));
  runs_as_two(AfterTwoConvs(cases, "takes_a_coded_residual")
                  .Node("Add", {"a", "r"}, {"sum"})
                  .Node("Relu", {"sum"}, {"f"}));
  EndQuantized(AfterTwoConvs(cases, "takes_a_float_residual").Node("Add", {"c2", "a"}, {"f"}), "f")
      .RunsAs({"Transpose", kCodedConv, "DequantizeLinear", kCodedConv, "Transpose"});
  EndQuantized(AfterTwoConvs(cases, "leaves_a_product").Node("Mul", {"a", "r"}, {"f"}), "f")
      .RunsAs({"Transpose", kCodedConv, kCodedConv, "lampo:QuantizedBinary", "Transpose"});
  AfterTwoConvs(cases, "leaves_a_table_of_another_type")
      .Node("QuantizeLinear", {"r", "s", "signed"}, {"y"})
      .Output("y")
      .RunsAs({"Transpose", kCodedConv, kCodedConv, "lampo:Lookup", "Transpose"});
}

}  // namespace

void AddCases(CaseList& cases) {
  AddOperatorCases(cases);
  AddIntegerOperatorCases(cases);
  AddDequantizedCases(cases);
  AddBlockCases(cases);
}

}  // namespace lampo::ops::coded_conv
