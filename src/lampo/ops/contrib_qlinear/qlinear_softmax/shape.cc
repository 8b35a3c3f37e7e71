#include "lampo/ops/contrib_qlinear/coded_operand/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/qlinear_softmax/attrs.h"

namespace lampo::ops::qlinear_softmax {
namespace {

void InferCodedSoftmax(ShapesContext& ctx) {
  ctx.SetOutputShape(0, ctx.InputShape(0));
  ctx.Attrs<QLinearSoftmaxAttrs>().Row(ctx.InputRank(0));
  coded_operand::RequireCodings(ctx, {1, 3});
}

SymDim DecodedScores(ShapesContext& ctx) {
  return ScratchFor(ElementCount(ctx.InputShape(0)), sizeof(float));
}

}  // namespace

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn("com.microsoft:QLinearSoftmax", InferCodedSoftmax);
  registrar.PeakMemoryFn("com.microsoft:QLinearSoftmax", DecodedScores);
  registrar.FlopsFn("com.microsoft:QLinearSoftmax", FlopsPerElement<5>);
}

}  // namespace lampo::ops::qlinear_softmax
