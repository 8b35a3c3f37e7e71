#include "lampo/ops/integer/byte_product/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/integer/quantized_gemm/attrs.h"
#include "lampo/ops/linalg/matmul/shape.h"

namespace lampo::ops::quantized_gemm {
namespace {

SymShape MatrixShape(ShapesContext& ctx, int index, bool transposed) {
  ctx.RequireRank(index, 2);
  const SymShape& shape = ctx.InputShape(index);
  return transposed ? SymShape{shape[1], shape[0]} : shape;
}

void InferQuantizedGemm(ShapesContext& ctx) {
  const auto& attrs = ctx.Attrs<QuantizedGemmAttrs>();
  byte_product::InferResultType(ctx, kYScale);
  const SymShape a = MatrixShape(ctx, kA, attrs.transpose_a);
  const SymShape shape = ProductShape(ctx, a, MatrixShape(ctx, kB, attrs.transpose_b));
  ctx.SetOutputShape(0, shape);
  for (const int index : {kAScale, kAZeroPoint}) byte_product::RequireOne(ctx, index);
  for (const int index : {kBScale, kBZeroPoint}) {
    byte_product::RequireOneOrEach(ctx, index, shape[1], "columns");
  }
  if (ctx.HasInput(kC)) ctx.RequireBroadcastsTo(kC, shape);
}

// Room for a row of C, and for all the sums if C may differ between rows.
SymDim QuantizedGemmScratch(ShapesContext& ctx) {
  SymDim bytes = byte_product::ProductScratch(ctx);
  if (!ctx.HasInput(kC)) return bytes;
  const SymShape& shape = ctx.OutputShape(0);
  bytes += ScratchFor(shape[1], sizeof(int32_t));
  if (ctx.InputRank(kC) < 2 || ctx.InputShape(kC)[0] == 1) return bytes;
  return bytes + ScratchFor(ElementCount(shape), sizeof(int32_t));
}

}  // namespace

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn(kKey, InferQuantizedGemm);
  registrar.PeakMemoryFn(kKey, QuantizedGemmScratch);
  registrar.FlopsFn(kKey, [](ShapesContext& ctx) {
    return 2 * ElementCount(ctx.InputShape(kA)) * ctx.OutputShape(0)[1];
  });
}

}  // namespace lampo::ops::quantized_gemm
