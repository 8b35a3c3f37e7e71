#include "lampo/ops/conv/pool/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/coded_operand/shape.h"
#include "lampo/ops/contrib_qlinear/qlinear_pool/attrs.h"

namespace lampo::ops::qlinear_pool {
namespace {

void InferCodedPool(ShapesContext& ctx) {
  const auto& attrs = ctx.Attrs<QLinearPoolAttrs>();
  ctx.RequireRankAtLeast(0, 3);
  ctx.SetOutputShape(0, pool::PooledShape(ctx, attrs.window(), attrs.layout()));
  coded_operand::RequireCodings(ctx, {1, 3});
}

}  // namespace

void AddShapes(Registrar& registrar) {
  for (const char* key :
       {"com.microsoft:QLinearAveragePool", "com.microsoft:QLinearGlobalAveragePool"}) {
    registrar.ShapeFn(key, InferCodedPool);
    registrar.FlopsFn(key, [](ShapesContext& ctx) {
      return pool::PoolFlops(ctx, ctx.Attrs<QLinearPoolAttrs>().window());
    });
  }
}

}  // namespace lampo::ops::qlinear_pool
