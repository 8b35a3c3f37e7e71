#include "lampo/ops/contrib_qlinear/coded_operand/shape.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/qlinear_concat/attrs.h"
#include "lampo/ops/tensor/concat/shape.h"

namespace lampo::ops::qlinear_concat {
namespace {

void InferCodedConcat(ShapesContext& ctx) {
  constexpr int kFirst = QLinearConcatAttrs::kFirstPart;
  constexpr int kStep = QLinearConcatAttrs::kInputsPerPart;
  if ((ctx.input_count() - kFirst) % kStep != 0) {
    Fail(
        "there are {} inputs after Y_zero_point, but each part needs codes, a scale and a zero "
        "point",
        ctx.input_count() - kFirst);
  }
  for (int i = kFirst; i < ctx.input_count(); ++i) {
    if (!ctx.HasInput(i)) Fail("input {} is left out, but every part needs all three", i);
    const DataType wanted = (i - kFirst) % kStep == 1 ? kFloat32 : ctx.InputType(1);
    if (ctx.InputType(i) == kUndefined || wanted == kUndefined) ctx.Abandon();
    if (ctx.InputType(i) != wanted)
      Fail("input {} is {}, but must be {}", i, ctx.InputType(i), wanted);
  }
  const int axis = NormalizeAxis(ctx.Attrs<QLinearConcatAttrs>().axis, ctx.InputRank(kFirst));
  ctx.SetOutputShape(0, concat::JoinedShape(ctx, axis, kFirst, kStep));
  coded_operand::RequireCodings(ctx, {0});
  for (int i = kFirst; i < ctx.input_count(); i += kStep)
    coded_operand::RequireCodings(ctx, {i + 1});
}

}  // namespace

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn("com.microsoft:QLinearConcat", InferCodedConcat);
}

}  // namespace lampo::ops::qlinear_concat
