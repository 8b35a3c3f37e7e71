#include "lampo/ops/contrib/embed_norm/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib/embed_norm/attrs.h"
#include "lampo/ops/transformer/heads/shape.h"

namespace lampo::ops::embed_norm {

void InferEmbedNorm(ShapesContext& ctx, bool has_position_ids) {
  if (ctx.HasInput(kSegmentIds) != ctx.HasInput(kSegments)) {
    Fail("segment_ids and segment_embedding must be given together");
  }
  ctx.RequireRank(kWordIds, 2);
  ctx.RequireRank(kWords, 2);
  const SymShape& ids = ctx.InputShape(kWordIds);
  const SymDim& width = ctx.InputShape(kWords)[1];
  for (const int output : {kY, kSum}) ctx.SetOutputShape(output, {ids[0], ids[1], width});
  ctx.SetOutputShape(kLengths, {ids[0]});

  for (const int table : {kPositions, kSegments}) {
    if (!ctx.HasInput(table)) continue;
    ctx.RequireRank(table, 2);
    RequireInputShape(ctx, table, {ctx.InputShape(table)[0], width});
  }
  for (const int vector : {kGamma, kBeta}) RequireInputShape(ctx, vector, {width});
  for (const int by_token : {kSegmentIds, kMask}) {
    if (ctx.HasInput(by_token)) RequireInputShape(ctx, by_token, ids);
  }
  if (!has_position_ids) {
    const SymDim& positions = ctx.InputShape(kPositions)[0];
    ctx.Require(AtMost(ids[1], positions),
                "there are {} tokens, but position_embedding has only {} rows", ids[1], positions);
    return;
  }
  ctx.RequireRank(kPositionIds, 2);
  const SymDim& items = ctx.InputShape(kPositionIds)[0];
  ctx.Require(EqualOrOne(items, ids[0]), "position_ids has a batch of {}, but input_ids is {}",
              items, ids);
  RequireInputShape(ctx, kPositionIds, {items, ids[1]});
}

SymDim EmbedNormScratch(ShapesContext& ctx) {
  return ScratchFor(ctx.InputShape(kWords)[1] * ctx.threads(), sizeof(float));
}

SymDim EmbedNormFlops(ShapesContext& ctx) {
  return ElementCount(ctx.OutputShape(kY)) * (ctx.HasInput(kSegments) ? 9 : 8);
}

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn(kKey,
                    [](ShapesContext& ctx) { InferEmbedNorm(ctx, ctx.HasInput(kPositionIds)); });
  registrar.PeakMemoryFn(kKey, EmbedNormScratch);
  registrar.FlopsFn(kKey, EmbedNormFlops);
}

}  // namespace lampo::ops::embed_norm
