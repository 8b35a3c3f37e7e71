#include "lampo/ops/contrib/embed_norm/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/qlinear_embed_norm/attrs.h"

namespace lampo::ops::qlinear_embed_norm {
namespace {

void InferCodedEmbedNorm(ShapesContext& ctx) {
  embed_norm::InferEmbedNorm(ctx, /*has_position_ids=*/false);
  for (int input = embed_norm::kWords; input <= embed_norm::kBeta; ++input) {
    if (!ctx.HasInput(input)) continue;
    if (!ctx.HasInput(ScaleOf(input))) Fail("{} has no scale", ctx.op().InputName(input));
    ctx.RequireScalar(ScaleOf(input));
    if (ctx.HasInput(ZeroPointOf(input))) ctx.RequireScalar(ZeroPointOf(input));
  }
}

// Gamma and beta are decoded once for all tokens.
SymDim CodedEmbedNormScratch(ShapesContext& ctx) {
  return embed_norm::EmbedNormScratch(ctx) +
         ScratchFor(ctx.InputShape(embed_norm::kWords)[1], sizeof(float)) * 2;
}

}  // namespace

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn(kKey, InferCodedEmbedNorm);
  registrar.PeakMemoryFn(kKey, CodedEmbedNormScratch);
  registrar.FlopsFn(kKey, embed_norm::EmbedNormFlops);
}

}  // namespace lampo::ops::qlinear_embed_norm
