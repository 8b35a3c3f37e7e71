#include "lampo/ops/conv/fused_pool/shape.h"
#include "lampo/op/registrar.h"
#include "lampo/op/shapes_context.h"
#include "lampo/ops/coded/coded_pool/attrs.h"

namespace lampo::ops::coded_pool {
namespace {

void InferCodedPool(ShapesContext& ctx) {
  const auto& attrs = ctx.Attrs<CodedPoolAttrs>();
  attrs.x.Check("x", ctx.InputType(0));
  attrs.y.Check("y", ctx.InputType(0));
  fused_pool::InferChannelsLastPool(ctx, attrs.pool);
}

}  // namespace

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn("lampo:QuantizedPool", InferCodedPool);
  registrar.FlopsFn("lampo:QuantizedPool", [](ShapesContext& ctx) {
    return fused_pool::ChannelsLastPoolFlops(ctx, ctx.Attrs<CodedPoolAttrs>().pool);
  });
}

}  // namespace lampo::ops::coded_pool
