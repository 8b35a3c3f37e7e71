#include "lampo/op/schema.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/weight_only/coded_gather/attrs.h"

namespace lampo::ops::coded_gather {
namespace {

OpSchema GatherOfCodes(std::string_view key, const TypeSet& codes) {
  return OpSchema(key, 1)
      .Input("data", "T1", "The codes.")
      .Input("indices", "Tind", "Which slices to take; a negative index counts from the end.")
      .Input("scales", "T2", "Shaped like the codes, but with one for each block.")
      .OptionalInput("zero_points", "T1", "One for each scale, packed like the codes.")
      .Output("output", "T2", "The slices of (code - zero point) * scale.")
      .Attrs<CodedGatherAttrs>()
      .Types("T1", codes)
      .Types("T2", kFloat32 | kFloat16 | kBFloat16)
      .Types("Tind", kIndices)
      .Amp(AmpPolicy::kKeepInput);
}

}  // namespace

void AddSchemas(Registrar& registrar) {
  constexpr TypeSet kCodes = kUint8 | kInt4 | kUint4;
  registrar.Schema(
      GatherOfCodes("com.microsoft:GatherBlockQuantized", kCodes | kFloat8s | kFloat4E2M1)
          .Doc(
              "Gathers from a quantised table, and dequantises only what it takes. An index out of "
              "range gives zeros. uint8 data is packed along its last axis, from the lowest bits "
              "up, and its zero point defaults to 2 ** (bits - 1). Float codes have no zero "
              "points, "
              "and their scales may be broadcast."));
  registrar.Schema(GatherOfCodes("lampo:CodedGather", kCodes | kInt8 | kInt2 | kUint2)
                       .Doc("A Gather from a DequantizeLinear, whose scales may be broadcast.")
                       .Internal());
}

}  // namespace lampo::ops::coded_gather
