#include "lampo/ops/linalg/linear/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/linalg/linear/attrs.h"
#include "lampo/ops/linalg/matmul/shape.h"
#include "lampo/ops/linalg/product/scratch.h"

namespace lampo::ops::linear {

using enum LinearAttrs::Input;

void InferLinear(ShapesContext& ctx) {
  const bool transposed = ctx.Attrs<LinearAttrs>().transpose_weight;
  ctx.RequireRankAtLeast(kX, 1);
  ctx.RequireRank(kWeight, 2);
  SymShape shape = ctx.InputShape(kX);
  const SymShape& weight = ctx.InputShape(kWeight);
  ctx.Require(Equal(shape.back(), weight[transposed ? 1 : 0]),
              "inner dimensions differ: X is {}, W is {}{}", shape, weight,
              transposed ? " transposed" : "");
  shape.back() = weight[transposed ? 0 : 1];
  ctx.SetOutputShape(0, shape);

  if (ctx.HasInput(kBias)) {
    const SymShape& bias = ctx.InputShape(kBias);
    ctx.Require(Equal(ElementCount(bias), shape.back()), "bias must have {} elements, but is {}",
                shape.back(), bias);
  }
  if (!ctx.HasInput(kResidual)) return;
  ctx.RequireRank(kResidual, static_cast<int>(shape.size()));
  const SymShape& residual = ctx.InputShape(kResidual);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    ctx.Require(Equal(residual[axis], shape[axis]), "residual must be {}, but is {}", shape,
                residual);
  }
}

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn("lampo:Linear", InferLinear);
  registrar.PeakMemoryFn("lampo:Linear", [](ShapesContext& ctx) {
    return WeightProductScratch(ctx, ctx.Attrs<LinearAttrs>().transpose_weight);
  });
  registrar.FlopsFn("lampo:Linear", MatMulFlops);
}

}  // namespace lampo::ops::linear
