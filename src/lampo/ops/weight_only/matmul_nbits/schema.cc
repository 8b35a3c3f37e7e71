#include "lampo/op/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/weight_only/matmul_nbits/attrs.h"

namespace lampo::ops::matmul_nbits {

void AddSchemas(Registrar& registrar) {
  constexpr TypeSet kReals = kFloat32 | kFloat16 | kBFloat16;
  registrar.Schema(
      OpSchema("com.microsoft:MatMulNBits", 1)
          .Doc(
              "Multiplies by the weight (code - zero point) * scale, where each column has a scale "
              "and a zero point for each block of its K codes.")
          .Input("A", "T1", "The rows, [..., K].")
          .Input("B", "T2",
                 "The codes, [N, blocks, block_size * bits / 8], from the lowest bits of each byte "
                 "up. An axis of length 0 makes the product zero.")
          .Input("scales", "T1", "[N, blocks], or flattened.")
          .OptionalInput(
              "zero_points", "T3",
              "Floats like the scales, or codes packed into whole bytes for each column. "
              "Without them, each is 2 ** (bits - 1).")
          .OptionalInput("g_idx", "T4", "For each of the K codes, the block whose scale it takes.")
          .OptionalInput("bias", "T1", "[N].")
          .Output("Y", "T1", "The result, [..., N].")
          .Attrs<MatMulNBitsAttrs>()
          .Types("T1", kReals)
          .Types("T2", kUint8)
          .Types("T3", kReals | kUint8)
          .Types("T4", kInt32)
          .Amp(AmpPolicy::kPromote));
}

}  // namespace lampo::ops::matmul_nbits
