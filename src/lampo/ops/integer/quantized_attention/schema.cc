#include "lampo/op/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/integer/quantized_attention/inputs.h"

namespace lampo::ops::quantized_attention {

void AddSchemas(Registrar& registrar) {
  registrar.Schema(
      OpSchema("com.microsoft:QAttention", 1)
          .Doc("Attention whose queries, keys and values come from MatMulIntegerToFloat.")
          .Input("input", "T1", "Codes, [batch, tokens, width].")
          .Input("weight", "T2", "Codes, [width, columns]: a third each for Q, K and V.")
          .Input("bias", "T3", "[columns].")
          .Input("input_scale", "T3", "One in all.")
          .Input("weight_scale", "T3", "One in all, or [columns].")
          .OptionalInput("mask_index", "T4", "As for Attention.")
          .OptionalInput("input_zero_point", "T1", "One in all.")
          .OptionalInput("weight_zero_point", "T2", "One in all, or [columns].")
          .OptionalInput("past", "T3",
                         "Earlier keys and values, [2, batch, heads, past tokens, head_size].")
          .Output("output", "T3", "[batch, tokens, columns / 3].")
          .OptionalOutput("present", "T3", "The past, with the new keys and values appended.")
          .Attrs<ProjectedAttentionAttrs>()
          .Types("T1", kInt8 | kUint8)
          .Types("T2", kInt8 | kUint8)
          .Types("T3", kFloat32 | kFloat16)
          .Types("T4", kInt32)
          .Amp(AmpPolicy::kForceFp32));
}

}  // namespace lampo::ops::quantized_attention
