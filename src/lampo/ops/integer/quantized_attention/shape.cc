#include "lampo/ops/contrib_attention/projected_attention/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/integer/byte_product/shape.h"
#include "lampo/ops/integer/quantized_attention/inputs.h"

namespace lampo::ops::quantized_attention {
namespace {

void InferQuantizedAttention(ShapesContext& ctx) {
  projected_attention::InferSelfAttention(ctx, kPlaces);
  for (const int index : {kXScale, kXZeroPoint}) byte_product::RequireOne(ctx, index);
  for (const int index : {kWeightScale, kWeightZeroPoint}) {
    byte_product::RequireOneOrEach(ctx, index, ctx.InputShape(kWeights)[1], "columns");
  }
}

}  // namespace

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn(kKey, InferQuantizedAttention);
  registrar.PeakMemoryFn(kKey, [](ShapesContext& ctx) {
    return projected_attention::SelfAttentionScratch(ctx, kPlaces) +
           byte_product::ProductScratch(ctx);
  });
  registrar.FlopsFn(kKey, [](ShapesContext& ctx) {
    return projected_attention::SelfAttentionFlops(ctx, kPlaces);
  });
}

}  // namespace lampo::ops::quantized_attention
