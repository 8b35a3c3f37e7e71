#include "lampo/ops/contrib_attention/projected_attention/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_attention/head_steps/shape.h"
#include "lampo/ops/linalg/product/scratch.h"

namespace lampo::ops::projected_attention {
namespace {

void CheckAttributes(const ProjectedAttentionAttrs& attrs) {
  if (attrs.heads < 1) Fail("num_heads must be positive, but is {}", attrs.heads);
  if (attrs.rotates) Fail(ErrorKind::kUnsupported, "Lampo does not support do_rotary here");
  if (attrs.shares_buffer)
    Fail(ErrorKind::kUnsupported, "Lampo does not support past_present_share_buffer");
  const std::vector<int64_t>& widths = attrs.widths;
  if (!widths.empty() &&
      (widths.size() != 3 || widths[0] != widths[1] || widths[0] < 1 || widths[2] < 1)) {
    Fail("qkv_hidden_sizes is [{}], but must be three positive sizes, the first two equal",
         Join(widths));
  }
}

// The columns of Q (0), K (1) or V (2).
SymDim Width(ShapesContext& ctx, int part) {
  const std::vector<int64_t>& widths = ctx.Attrs<ProjectedAttentionAttrs>().widths;
  return widths.empty() ? FloorDiv(ctx.InputShape(kWeights)[1], 3) : SymDim(widths[part]);
}

SymShape Scores(ShapesContext& ctx, const Places& at) {
  const SymShape& x = ctx.InputShape(kX);
  const SymDim keys = ctx.HasInput(at.past) ? ctx.InputShape(at.past)[3] + x[1] : x[1];
  return {x[0], ctx.Attrs<ProjectedAttentionAttrs>().heads, x[1], keys};
}

}  // namespace

void InferSelfAttention(ShapesContext& ctx, const Places& at) {
  const auto& attrs = ctx.Attrs<ProjectedAttentionAttrs>();
  CheckAttributes(attrs);
  ctx.RequireRank(kX, 3);
  ctx.RequireRank(kWeights, 2);
  const SymShape& x = ctx.InputShape(kX);
  ctx.SetOutputShape(kY, {x[0], x[1], Width(ctx, 2)});
  const SymDim columns = 2 * Width(ctx, 0) + Width(ctx, 2);
  RequireInputShape(ctx, kWeights, {x[2], columns});
  if (ctx.HasInput(kBias)) RequireInputShape(ctx, kBias, {columns});
  for (const int part : {0, 2}) {
    ctx.Require(Equal(Mod(Width(ctx, part), attrs.heads), 0),
                "{} columns do not split into {} heads", Width(ctx, part), attrs.heads);
  }

  const SymDim size = FloorDiv(Width(ctx, 0), attrs.heads);
  if (ctx.HasInput(at.past) || ctx.HasOutput(kPresent)) {
    ctx.Require(Equal(Width(ctx, 1), Width(ctx, 2)),
                "past and present need K and V of one width, but they have {} and {}",
                Width(ctx, 1), Width(ctx, 2));
  }
  if (ctx.HasInput(at.past)) {
    ctx.RequireRank(at.past, 5);
    RequireInputShape(ctx, at.past, {2, x[0], attrs.heads, ctx.InputShape(at.past)[3], size});
  }
  const SymShape scores = Scores(ctx, at);
  ctx.SetOutputShape(kPresent, {2, x[0], attrs.heads, scores[3], size});
  RequirePaddingMask(ctx, at.mask, scores);
  RequireScoreBias(ctx, at.score_bias, scores);
}

SymDim SelfAttentionScratch(ShapesContext& ctx, const Places& at) {
  const SymShape scores = Scores(ctx, at);
  SymDim bytes = ScratchFor(scores[0] * scores[2] * ctx.InputShape(kWeights)[1], sizeof(float)) +
                 ScoreAddendsScratch(ctx, at.mask, at.score_bias, scores) +
                 AttendScratch(ctx, scores[2], scores[3]);
  if (ctx.HasInput(at.past) && !ctx.HasOutput(kPresent)) {
    bytes += 2 * ScratchFor(scores[0] * scores[3] * Width(ctx, 1), sizeof(float));
  }
  return bytes;
}

SymDim SelfAttentionFlops(ShapesContext& ctx, const Places& at) {
  const SymShape scores = Scores(ctx, at);
  return 2 * scores[0] * scores[2] *
         (ElementCount(ctx.InputShape(kWeights)) + scores[3] * (Width(ctx, 1) + Width(ctx, 2)));
}

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn(kKey, [](ShapesContext& ctx) {
    RefuseInputs(ctx, {kPastLength}, "past_present_share_buffer");
    InferSelfAttention(ctx, {});
  });
  registrar.PeakMemoryFn(kKey, [](ShapesContext& ctx) {
    return SelfAttentionScratch(ctx, {}) + WeightProductScratch(ctx, /*transposed=*/false);
  });
  registrar.FlopsFn(kKey, [](ShapesContext& ctx) { return SelfAttentionFlops(ctx, {}); });
}

}  // namespace lampo::ops::projected_attention
