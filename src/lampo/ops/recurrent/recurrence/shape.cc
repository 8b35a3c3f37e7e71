#include "lampo/ops/recurrent/recurrence/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/linalg/product/scratch.h"
#include "lampo/ops/recurrent/recurrence/gate_function.h"
#include "lampo/ops/recurrent/recurrence/scratch.h"

namespace lampo::ops::recurrence {
namespace {

void RequireShapeIfGiven(ShapesContext& ctx, int index, const SymShape& wanted) {
  if (!ctx.HasInput(index)) return;
  ctx.RequireRank(index, static_cast<int>(wanted.size()));
  const SymShape& shape = ctx.InputShape(index);
  for (size_t axis = 0; axis < wanted.size(); ++axis) {
    ctx.Require(Equal(shape[axis], wanted[axis]), "{} must be {}, but is {}",
                ctx.op().InputName(index), wanted, shape);
  }
}

SymDim RecurrenceScratch(ShapesContext& ctx) {
  const SymDim& width = ctx.InputShape(kR)[1];
  const SymDim& hidden = ctx.InputShape(kR)[2];
  const bool doubles = ctx.InputType(kX) == kFloat64;
  const int64_t size = doubles ? sizeof(double) : sizeof(float);
  SymDim bytes = ProductScratch(ctx) + StateScratch(ctx, hidden, size);
  if (!doubles && !ctx.IsPrepared(kR)) bytes += ScratchFor(hidden * (width + kPackingSlack), size);
  return bytes;
}

}  // namespace

void InferRecurrence(ShapesContext& ctx, bool transposed) {
  const auto& attrs = ctx.Attrs<RecurrenceAttrs>();
  ParseGateFunctions(attrs);
  if (attrs.layout != 0 && attrs.layout != 1) {
    Fail("layout must be 0 or 1, but is {}", attrs.layout);
  }
  if (attrs.clip && !(*attrs.clip >= 0)) Fail("clip must be at least 0, but is {}", *attrs.clip);
  if (attrs.hidden_size.value_or(0) < 0) {
    Fail("hidden_size must be at least 0, but is {}", attrs.hidden_size.value_or(0));
  }
  ctx.RequireRank(kX, 3);
  ctx.RequireRank(kR, 3);
  const bool batch_first = attrs.layout == 1;
  const SymShape& x = ctx.InputShape(kX);
  const SymDim& steps = x[batch_first ? 1 : 0];
  const SymDim& batch = x[batch_first ? 0 : 1];
  const SymDim hidden =
      attrs.hidden_size ? SymDim(*attrs.hidden_size) : ctx.InputShape(kR)[transposed ? 1 : 2];
  const SymDim directions = attrs.directions();
  const SymDim width = hidden * attrs.gates();
  const SymShape state =
      batch_first ? SymShape{batch, directions, hidden} : SymShape{directions, batch, hidden};
  ctx.SetOutputShape(kY, batch_first ? SymShape{batch, steps, directions, hidden}
                                     : SymShape{steps, directions, batch, hidden});
  ctx.SetOutputShape(kFinalHidden, state);
  ctx.SetOutputShape(kFinalCell, state);

  const auto weights = [&](const SymDim& depth) {
    return transposed ? SymShape{directions, depth, width} : SymShape{directions, width, depth};
  };
  RequireShapeIfGiven(ctx, kW, weights(x[2]));
  RequireShapeIfGiven(ctx, kR, weights(hidden));
  RequireShapeIfGiven(ctx, kBias, {directions, width * 2});
  RequireShapeIfGiven(ctx, kLengths, {batch});
  RequireShapeIfGiven(ctx, kInitialHidden, state);
  RequireShapeIfGiven(ctx, kInitialCell, state);
  RequireShapeIfGiven(ctx, kPeepholes, {directions, hidden * 3});
}

// The directions take turns with the same memory.
SymDim StateScratch(ShapesContext& ctx, const SymDim& hidden, int64_t size) {
  const auto& attrs = ctx.Attrs<RecurrenceAttrs>();
  const SymShape& x = ctx.InputShape(kX);
  const SymDim& batch = x[attrs.layout == 1 ? 0 : 1];
  const SymDim width = hidden * attrs.gates();
  return ScratchFor(x[0] * x[1] * width, size) + ScratchFor(batch * width, size) +
         ScratchFor(batch * hidden, size) * 2 + ScratchFor(width, size);
}

// Each step of each sequence goes through all of W and R.
SymDim RecurrenceFlops(ShapesContext& ctx) {
  const SymShape& x = ctx.InputShape(kX);
  return 2 * x[0] * x[1] * (ElementCount(ctx.InputShape(kW)) + ElementCount(ctx.InputShape(kR)));
}

void AddShapes(Registrar& registrar) {
  for (const std::string_view name : {"RNN", "GRU", "LSTM"}) {
    registrar.ShapeFn(name, [](ShapesContext& ctx) { InferRecurrence(ctx, /*transposed=*/false); });
    registrar.FlopsFn(name, RecurrenceFlops);
    registrar.PeakMemoryFn(name, RecurrenceScratch);
  }
}

}  // namespace lampo::ops::recurrence
