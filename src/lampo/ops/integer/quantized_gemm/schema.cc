#include "lampo/op/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/integer/quantized_gemm/attrs.h"

namespace lampo::ops::quantized_gemm {

void AddSchemas(Registrar& registrar) {
  registrar.Schema(
      OpSchema("com.microsoft:QGemm", 1)
          .Doc("Takes the exact sums of MatMulInteger plus C, and multiplies them by alpha * "
               "a_scale * b_scale. With y_scale, it then quantises them as QLinearMatMul does.")
          .Input("A", "TA", "The codes of the left matrix, [M, K] once transposed.")
          .Input("a_scale", "T", "One in all.")
          .Input("a_zero_point", "TA", "One in all.")
          .Input("B", "TB", "The codes of the right matrix, [K, N] once transposed.")
          .Input("b_scale", "T", "One in all, or [N].")
          .Input("b_zero_point", "TB", "One in all, or [N].")
          .OptionalInput("C", "TC", "Added to the sums; it broadcasts to [M, N].")
          .OptionalInput("y_scale", "T", "One in all. Without it, the result is float32.")
          .OptionalInput("y_zero_point", "TYZ", "One in all. It goes with y_scale.")
          .Output("Y", "TY", "[M, N].")
          .Attrs<QuantizedGemmAttrs>()
          .Types("T", kFloat32)
          .Types("TA", kInt8 | kUint8)
          .Types("TB", kInt8 | kUint8)
          .Types("TC", kInt32)
          .Types("TYZ", kInt8 | kUint8)
          .Types("TY", kInt8 | kUint8 | kFloat32)
          .Amp(AmpPolicy::kForceFp32));
}

}  // namespace lampo::ops::quantized_gemm
