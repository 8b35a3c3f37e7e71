#include "lampo/ops/coded/coding/cases.h"

namespace lampo::ops::coded_pool {

void AddCases(CaseList& cases) {
  const auto pixels = [&](const char* name) {
    return Expect(cases, Format("quantized_pool_{}", name), "lampo:QuantizedPool", 1)
        .Input(Data(kInt8, {1, 3, 2}, {1, -10, 5, -20, 3, -60}));
  };
  pixels("max").IntsAttr("kernel_shape", {2}).Output(Data(kInt8, {1, 2, 2}, {5, -10, 5, -20}));
  pixels("global_average")
      .Attr("average", 1)
      .Attr("x_zero_point", 1)
      .Attr("y_scale", 0.5)
      .Attr("y_zero_point", 10)
      .Output(Data(kInt8, {1, 1, 2}, {14, -52}));
  pixels("negative_scale").Attr("x_scale", -1.0).Fails("x_scale is -1, but must be positive");

  using coding::EndQuantized;
  // "t" is the Transpose of a channels-last image.
  const auto start = [&](const char* name, const char* source = "v") {
    return coding::AfterDequantizing(cases, Format("quantized_pool_{}", name),
                                     "lampo:QuantizedPool")
        .Node("Transpose", {source}, {"t"})
        .IntsAttr("perm", {0, 3, 1, 2});
  };
  const auto pooled = [](CaseBuilder graph, const char* key, const Shape& pads = {1, 0, 0, 1}) {
    return graph.Node(key, {"t"}, {"p"}).IntsAttr("kernel_shape", {2, 2}).IntsAttr("pads", pads);
  };
  pooled(start("takes_a_max_of_codes", "x"), "MaxPool")
      .Output("p")
      .RunsAs({"lampo:QuantizedPool", "Transpose"});
  start("leaves_indices", "x")
      .Node("MaxPool", {"t"}, {"p", "where"})
      .IntsAttr("kernel_shape", {2, 2})
      .Output("p")
      .Output("where")
      .RunsAs({"Transpose", "MaxPool"});
  EndQuantized(pooled(start("takes_a_max_of_values"), "MaxPool"), "p")
      .RunsAs({"lampo:QuantizedPool", "lampo:Lookup", "Transpose"});
  EndQuantized(pooled(start("leaves_a_max_of_padding"), "MaxPool", {2, 0, 0, 0}), "p")
      .RunsAs({"DequantizeLinear", "lampo:Pool", "QuantizeLinear", "Transpose"});
  EndQuantized(pooled(start("takes_an_average"), "AveragePool"), "p")
      .RunsAs({"lampo:QuantizedPool", "Transpose"});
  EndQuantized(start("takes_a_flattened_mean")
                   .Constant("axes", Ints({2, 3}))
                   .Node("ReduceMean", {"t", "axes"}, {"p"})
                   .Attr("keepdims", 0),
               "p")
      .RunsAs({"lampo:QuantizedPool", "Flatten"});
  pooled(start("leaves_an_average_of_another_type"), "AveragePool")
      .Node("QuantizeLinear", {"p", "s", "signed"}, {"y"})
      .Output("y")
      .RunsAs({"DequantizeLinear", "lampo:Pool", "QuantizeLinear", "Transpose"});
}

}  // namespace lampo::ops::coded_pool
