#include "lampo/ops/conv/fused_pool/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/op/shapes_context.h"
#include "lampo/ops/conv/pool/shape.h"

namespace lampo::ops::fused_pool {

void InferChannelsLastPool(ShapesContext& ctx, const FusedPoolAttrs& attrs) {
  if (!attrs.global() && ctx.InputRank(0) > FusedPoolAttrs::kMaxWindowedRank) {
    Fail("X must have rank {} or less, but is {}", FusedPoolAttrs::kMaxWindowedRank,
         ctx.InputShape(0));
  }
  ctx.SetOutputShape(0, pool::PooledShape(ctx, attrs.global() ? nullptr : &attrs.window,
                                          ImageLayout::kChannelsLast));
}

SymDim ChannelsLastPoolFlops(ShapesContext& ctx, const FusedPoolAttrs& attrs) {
  return pool::PoolFlops(ctx, attrs.global() ? nullptr : &attrs.window);
}

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn("lampo:Pool", [](ShapesContext& ctx) {
    InferChannelsLastPool(ctx, ctx.Attrs<FusedPoolAttrs>());
  });
  registrar.FlopsFn("lampo:Pool", [](ShapesContext& ctx) {
    return ChannelsLastPoolFlops(ctx, ctx.Attrs<FusedPoolAttrs>());
  });
}

}  // namespace lampo::ops::fused_pool
