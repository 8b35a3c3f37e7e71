#include "lampo/op/schema.h"

#include "lampo/op/registrar.h"

namespace lampo::ops::integer_matmul_to_float {

void AddSchemas(Registrar& registrar) {
  constexpr std::string_view kPerColumn =
      "One in all, or one for each column: [columns] or [..., 1, columns].";
  registrar.Schema(OpSchema("com.microsoft:DynamicQuantizeMatMul", 1)
                       .Doc("DynamicQuantizeLinear of A, and then MatMulIntegerToFloat.")
                       .Input("A", "T1", "The left matrices.")
                       .Input("B", "T2", "The codes of the right matrices.")
                       .Input("b_scale", "T1", kPerColumn)
                       .OptionalInput("b_zero_point", "T2", kPerColumn)
                       .OptionalInput("bias", "T1", "[columns].")
                       .Output("Y", "T1", "The products.")
                       .Types("T1", kFloat32)
                       .Types("T2", kInt8 | kUint8)
                       .Amp(AmpPolicy::kForceFp32));
  registrar.Schema(
      OpSchema("com.microsoft:MatMulIntegerToFloat", 1)
          .Doc("The exact sums of MatMulInteger, times a_scale * b_scale, plus the bias.")
          .Input("A", "T1", "The codes of the left matrices.")
          .Input("B", "T2", "The codes of the right matrices.")
          .Input("a_scale", "T3",
                 "One in all. If b_scale is that, it may be one for each column of the result.")
          .Input("b_scale", "T3", kPerColumn)
          .OptionalInput("a_zero_point", "T1", "One in all.")
          .OptionalInput("b_zero_point", "T2", kPerColumn)
          .OptionalInput("bias", "T3", "[columns].")
          .Output("Y", "T3", "The products.")
          .Types("T1", kInt8 | kUint8)
          .Types("T2", kInt8 | kUint8)
          .Types("T3", kFloat32 | kFloat16)
          .Amp(AmpPolicy::kForceFp32));
}

}  // namespace lampo::ops::integer_matmul_to_float
