#include "lampo/ops/integer/byte_product/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/integer/integer_linear/inputs.h"
#include "lampo/ops/linalg/linear/shape.h"
#include "lampo/ops/linalg/matmul/shape.h"

namespace lampo::ops::integer_linear {
namespace {

void InferIntegerLinear(ShapesContext& ctx) {
  byte_product::InferResultType(ctx, kYScale);
  linear::InferLinear(ctx);
  for (const int index : {kXScale, kXZeroPoint}) byte_product::RequireOne(ctx, index);
  for (const int index : {kWeightScale, kWeightZeroPoint}) {
    byte_product::RequireOneOrEach(ctx, index, ctx.OutputShape(0).back(), "columns");
  }
}

}  // namespace

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn("lampo:IntegerLinear", InferIntegerLinear);
  registrar.PeakMemoryFn("lampo:IntegerLinear", byte_product::ProductScratch);
  registrar.FlopsFn("lampo:IntegerLinear", MatMulFlops);
}

}  // namespace lampo::ops::integer_linear
