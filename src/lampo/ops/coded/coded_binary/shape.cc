#include "lampo/op/registrar.h"
#include "lampo/ops/coded/coded_binary/attrs.h"
#include "lampo/ops/math/broadcast/infer.h"

namespace lampo::ops::coded_binary {
namespace {

void InferCodedBinary(ShapesContext& ctx) {
  const auto& attrs = ctx.Attrs<CodedBinaryAttrs>();
  if (!kByteCodes.Contains(attrs.output_dtype)) {
    Fail("output_dtype is {}, but must be int8 or uint8", attrs.output_dtype);
  }
  ctx.SetOutputType(0, attrs.output_dtype);
  attrs.a.Check("a", ctx.InputType(0));
  attrs.b.Check("b", ctx.InputType(1));
  attrs.y.Check("y", attrs.output_dtype);
  broadcast::InferBroadcast(ctx);
}

}  // namespace

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn("lampo:QuantizedBinary", InferCodedBinary);
}

}  // namespace lampo::ops::coded_binary
