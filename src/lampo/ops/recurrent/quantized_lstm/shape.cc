#include "lampo/ops/recurrent/recurrence/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/integer/byte_product/shape.h"
#include "lampo/ops/recurrent/quantized_lstm/inputs.h"

namespace lampo::ops::quantized_lstm {
namespace {

void InferQuantizedLstm(ShapesContext& ctx) {
  recurrence::InferRecurrence(ctx, /*transposed=*/true);
  const SymShape wanted = {ctx.InputShape(kR)[0], ctx.InputShape(kR)[2]};
  for (int index = ScaleOf(kW); index <= ZeroPointOf(kR); ++index) {
    if (ctx.InputRank(index) != 1) ctx.RequireRank(index, 2);
    const SymShape& shape = ctx.InputShape(index);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      ctx.Require(Equal(shape[axis], wanted[axis]), "{} must be [{}] or {}, but is {}",
                  ctx.op().InputName(index), wanted[0], wanted, shape);
    }
  }
}

SymDim QuantizedLstmScratch(ShapesContext& ctx) {
  const SymShape& x = ctx.InputShape(kX);
  const SymDim& hidden = ctx.InputShape(kR)[1];
  return ScratchFor(ElementCount(x), 1) + ScratchFor(x[1] * hidden, 1) +
         byte_product::ProductScratch(ctx) + recurrence::StateScratch(ctx, hidden, sizeof(float));
}

}  // namespace

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn(kKey, InferQuantizedLstm);
  registrar.PeakMemoryFn(kKey, QuantizedLstmScratch);
  registrar.FlopsFn(kKey, recurrence::RecurrenceFlops);
}

}  // namespace lampo::ops::quantized_lstm
