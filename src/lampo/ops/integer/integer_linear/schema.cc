#include "lampo/op/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/linalg/linear/attrs.h"

namespace lampo::ops::integer_linear {

void AddSchemas(Registrar& registrar) {
  registrar.Schema(
      OpSchema("lampo:IntegerLinear", 1)
          .Doc("Linear of 8-bit factors less their zero points, whose exact sums are multiplied by "
               "x_scale * w_scale. With y_scale, the result is quantised again.")
          .Input("X", "TX", "The codes of the rows, [..., K].")
          .Input("W", "TW", "The codes of the weight, [K, N] once transposed.")
          .OptionalInput("bias", kFloat32, "N elements, along its last axis.")
          .OptionalInput("residual", kFloat32, "An addend with the shape of the result.")
          .OptionalInput("x_scale", kFloat32, "One element.")
          .OptionalInput("x_zero_point", "TX", "One element.")
          .OptionalInput("w_scale", kFloat32, "One element, or [N].")
          .OptionalInput("w_zero_point", "TW", "One element, or [N].")
          .OptionalInput("y_scale", kFloat32, "One element.")
          .OptionalInput("y_zero_point", "TZ", "One element, of the type of the result.")
          .Output("Y", "TY", "The result, [..., N].")
          .Attrs<LinearAttrs>()
          .Types("TX", kInt8 | kUint8)
          .Types("TW", kInt8 | kUint8)
          .Types("TZ", kInt8 | kUint8)
          .Types("TY", kInt8 | kUint8 | kFloat32)
          .Amp(AmpPolicy::kForceFp32)
          .Internal());
}

}  // namespace lampo::ops::integer_linear
