#include "lampo/op/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/linalg/linear/coded_attrs.h"

namespace lampo::ops::coded_linear {

void AddSchemas(Registrar& registrar) {
  constexpr TypeSet kReals = kFloat32 | kFloat16 | kBFloat16;
  constexpr TypeSet kCodes = kInt8 | kUint8 | kInt4 | kUint4 | kInt2 | kUint2;
  registrar.Schema(
      OpSchema("lampo:CodedLinear", 1)
          .Doc("A Linear by the weight (W - zero_points) * scales, which is never made whole.")
          .Input("X", "T", "The rows, [..., K].")
          .Input("W", "TW", "The codes, [K, N] once transposed, unless they are packed.")
          .OptionalInput("bias", "T", "N elements, along its last axis.")
          .OptionalInput("residual", "T", "An addend with the shape of the result.")
          .Input("scales", "TS", "One for each block, for each column, or for all.")
          .OptionalInput("zero_points", "TZ", "One for each scale.")
          .Output("Y", "T", "The result, [..., N].")
          .Attrs<CodedLinearAttrs>()
          .Types("T", kReals)
          .Types("TW", kCodes)
          .Types("TS", kReals)
          .Types("TZ", kCodes | kReals)
          .Amp(AmpPolicy::kPromote)
          .Internal());
}

}  // namespace lampo::ops::coded_linear
