#include "lampo/ops/contrib_qlinear/coded_operand/shape.h"

#include "lampo/op/registrar.h"

namespace lampo::ops::qlinear_elementwise {
namespace {

using coded_operand::RequireCodings;

void InferBinary(ShapesContext& ctx) {
  ctx.SetOutputShape(0, ctx.Broadcast(ctx.InputShape(0), ctx.InputShape(3)));
  RequireCodings(ctx, {1, 4, 6});
}

void InferActivation(ShapesContext& ctx) {
  ctx.SetOutputShape(0, ctx.InputShape(0));
  RequireCodings(ctx, {1, 3});
}

void InferWhere(ShapesContext& ctx) {
  const SymShape operands = ctx.Broadcast(ctx.InputShape(1), ctx.InputShape(4));
  ctx.SetOutputShape(0, ctx.Broadcast(ctx.InputShape(0), operands));
  RequireCodings(ctx, {2, 5, 7});
}

}  // namespace

void AddShapes(Registrar& registrar) {
  const auto add = [&](std::string_view key, void (*infer)(ShapesContext&)) {
    registrar.ShapeFn(key, infer);
    registrar.FlopsFn(key, [](ShapesContext& ctx) { return ElementCount(ctx.OutputShape(0)); });
  };
  add("com.microsoft:QLinearAdd", InferBinary);
  add("com.microsoft:QLinearMul", InferBinary);
  add("com.microsoft:QLinearSigmoid", InferActivation);
  add("com.microsoft:QLinearLeakyRelu", InferActivation);
  add("com.microsoft:QLinearWhere", InferWhere);
}

}  // namespace lampo::ops::qlinear_elementwise
