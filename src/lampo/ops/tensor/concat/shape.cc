#include "lampo/ops/tensor/concat/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/op/shapes_context.h"
#include "lampo/ops/tensor/concat/attrs.h"

namespace lampo::ops::concat {
namespace {

SymDim JoinedElement(const ShapesContext& ctx, int axis, int64_t index) {
  Shape position = PositionOf(index, ctx.FixedOutputShape(0));
  for (int i = 0;; ++i) {
    const Shape part = ctx.FixedInputShape(i);
    if (position[axis] < part[axis]) return ctx.Element(i, OffsetOf(position, DenseStrides(part)));
    position[axis] -= part[axis];
  }
}

void InferConcat(ShapesContext& ctx) {
  const int axis = NormalizeAxis(ctx.Attrs<ConcatAttrs>().axis, ctx.InputRank(0));
  ctx.SetOutputShape(0, JoinedShape(ctx, axis, 0, 1));
  ctx.TrackElements(0, [&](int64_t i) { return JoinedElement(ctx, axis, i); });
}

}  // namespace

SymShape JoinedShape(ShapesContext& ctx, int axis, int first_input, int step) {
  const SymShape& first = ctx.InputShape(first_input);
  SymShape shape = first;
  for (int i = first_input + step; i < ctx.input_count(); i += step) {
    const SymShape& part = ctx.InputShape(i);
    if (part.size() != first.size()) Fail("cannot join {} and {}: the ranks differ", first, part);
    for (int other = 0; other < ctx.InputRank(i); ++other) {
      if (other == axis) continue;
      shape[other] = ctx.Merge(shape[other], part[other],
                               "cannot join {} and {} along axis {}: they differ on axis {}", first,
                               part, axis, other);
    }
    shape[axis] += part[axis];
  }
  return shape;
}

void AddShapes(Registrar& registrar) { registrar.ShapeFn("Concat", InferConcat); }

}  // namespace lampo::ops::concat
