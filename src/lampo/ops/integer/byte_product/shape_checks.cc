#include "lampo/cpu/scratch_integer.h"
#include "lampo/ops/integer/byte_product/shape.h"

namespace lampo::ops::byte_product {

void RequireOne(ShapesContext& ctx, int index) {
  if (ctx.HasInput(index)) ctx.RequireScalar(index);
}

void RequireOneOrEach(ShapesContext& ctx, int index, const SymDim& count, std::string_view lines) {
  if (!ctx.HasInput(index) || ctx.InputRank(index) != 1) return RequireOne(ctx, index);
  ctx.Require(EqualOrOne(ctx.InputShape(index)[0], count), "{} is {}, but there are {} {}",
              ctx.op().InputName(index), ctx.InputShape(index), count, lines);
}

void RequirePerLine(ShapesContext& ctx, int index, int codes, bool by_rows) {
  SymShape shape = ctx.InputShape(codes);
  if (!ctx.HasInput(index) || shape.size() == 1) return RequireOne(ctx, index);
  shape[shape.size() - (by_rows ? 1 : 2)] = 1;
  if (ctx.InputRank(index) > 1) return ctx.RequireBroadcastsTo(index, shape);
  RequireOneOrEach(ctx, index, shape[shape.size() - (by_rows ? 2 : 1)],
                   by_rows ? "rows" : "columns");
}

void InferResultType(ShapesContext& ctx, int scale) {
  if (ctx.HasInput(scale) != ctx.HasInput(scale + 1)) {
    Fail("y_scale and y_zero_point must be given together");
  }
  ctx.SetOutputType(0, ctx.HasInput(scale) ? ctx.InputType(scale + 1) : kFloat32);
  RequireOne(ctx, scale);
  RequireOne(ctx, scale + 1);
}

SymDim ProductScratch(ShapesContext& ctx) {
  return ScratchFor(ctx.threads(), cpu::kIntegerGemmScratch);
}

}  // namespace lampo::ops::byte_product
