#include "lampo/op/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/coded/coded_conv/attrs.h"

namespace lampo::ops::coded_conv {

void AddSchemas(Registrar& registrar) {
  constexpr std::string_view kOne = "One for the whole tensor.";
  constexpr std::string_view kOneOrEach = "One in all, or one for each output channel.";
  registrar.Schema(
      OpSchema("lampo:QuantizedConv", 1)
          .Doc("A channels-last ConvInteger over one to three spatial axes, together with what "
               "follows it. An int32 result is the sums plus B. A float32 one is activation(that * "
               "x_scale * w_scale + shift + residual). An 8-bit one is that quantised, then looked "
               "up in the table, and then added to the addend as lampo:QuantizedBinary does.")
          .Input("X", "T1", "The images: [batch, spatial..., channels].")
          .Input("W", "T2", "The filters, as for Conv.")
          .OptionalInput("x_zero_point", "T1", kOne)
          .OptionalInput("w_zero_point", "T2", kOneOrEach)
          .OptionalInput("B", kInt32, "A number to add to the sums of each output channel.")
          .OptionalInput("x_scale", kFloat32, kOne)
          .OptionalInput("w_scale", kFloat32, kOneOrEach)
          .OptionalInput("shift", kFloat32, "A number to add to each output channel.")
          .OptionalInput("residual", kFloat32, "A tensor to add, with the shape of Y.")
          .OptionalInput("addend", "T4", "Codes to add, with the shape of Y.")
          .Output("Y", "T3", "[batch, windows..., output channels].")
          .Attrs<CodedConvAttrs>()
          .Types("T1", kByteCodes)
          .Types("T2", kByteCodes)
          .Types("T3", kByteCodes | kInt32 | kFloat32)
          .Types("T4", kByteCodes)
          .Amp(AmpPolicy::kForceFp32)
          .Internal());
}

}  // namespace lampo::ops::coded_conv
