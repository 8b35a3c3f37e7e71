#include "lampo/ops/integer/byte_product/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/integer/integer_matmul_to_float/inputs.h"
#include "lampo/ops/linalg/matmul/shape.h"

namespace lampo::ops::integer_matmul_to_float {
namespace {

void InferScaledProduct(ShapesContext& ctx, int scale, int zero_point, int bias) {
  ctx.SetOutputShape(0, MatMulShape(ctx, kA, kB));
  for (const int index : {scale, zero_point}) {
    byte_product::RequirePerLine(ctx, index, kB, /*by_rows=*/false);
  }
  if (!ctx.HasInput(bias)) return;
  const SymDim columns = ctx.InputRank(kB) > 1 ? ctx.InputShape(kB).back() : SymDim(1);
  ctx.RequireRank(bias, 1);
  ctx.Require(Equal(ctx.InputShape(bias)[0], columns), "bias is {}, but there are {} columns",
              ctx.InputShape(bias), columns);
}

void InferDynamicProduct(ShapesContext& ctx) {
  InferScaledProduct(ctx, kDynamicScale, kDynamicZeroPoint, kDynamicBias);
}

// onnxruntime's optimiser takes the two scales from a Mul, in whichever order they stand there.
void InferProductToFloat(ShapesContext& ctx) {
  InferScaledProduct(ctx, kBScale, kBZeroPoint, kToFloatBias);
  byte_product::RequireOne(ctx, kAZeroPoint);
  const SymShape& a_scale = ctx.InputShape(kAScale);
  const SymShape& b_scale = ctx.InputShape(kBScale);
  ctx.Require(Equal((ElementCount(a_scale) - 1) * (ElementCount(b_scale) - 1), 0),
              "a_scale is {} and b_scale is {}, but one of them must be a single element", a_scale,
              b_scale);
  byte_product::RequirePerLine(ctx, kAScale, kB, /*by_rows=*/false);
}

}  // namespace

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn(kDynamic, InferDynamicProduct);
  registrar.PeakMemoryFn(kDynamic, [](ShapesContext& ctx) {
    return ScratchFor(ElementCount(ctx.InputShape(kA)), 1) + byte_product::ProductScratch(ctx);
  });
  registrar.ShapeFn(kToFloat, InferProductToFloat);
  registrar.PeakMemoryFn(kToFloat, byte_product::ProductScratch);
  for (const std::string_view key : {kDynamic, kToFloat}) registrar.FlopsFn(key, MatMulFlops);
}

}  // namespace lampo::ops::integer_matmul_to_float
