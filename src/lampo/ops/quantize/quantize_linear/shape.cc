#include "lampo/op/registrar.h"
#include "lampo/op/shapes_context.h"
#include "lampo/ops/quantize/quantize_linear/attrs.h"
#include "lampo/ops/quantize/quantize_linear/twins.h"

namespace lampo::ops::quantize_linear {
namespace {

void RequireShape(ShapesContext& ctx, int index, const SymShape& shape, std::string_view reason) {
  const SymShape& given = ctx.InputShape(index);
  bool same = given.size() == shape.size();
  for (size_t i = 0; same && i < shape.size(); ++i) same = ctx.Check(Equal(given[i], shape[i]));
  if (!same) Fail("{} is {}, but must be {} {}", ctx.op().InputName(index), given, shape, reason);
}

void CheckScale(ShapesContext& ctx) {
  const auto& attrs = ctx.Attrs<QuantizeAttrs>();
  const SymShape& x = ctx.InputShape(0);
  const SymShape& scale = ctx.InputShape(1);
  const int rank = ctx.InputRank(0);
  if (attrs.block_size < 0) Fail("block_size is {}, but must not be negative", attrs.block_size);
  // One scale serves the whole tensor, whatever the attributes say.
  if (ElementCount(scale) == 1) return;
  if (ctx.version() < 13 && ctx.op().schema()->domain.empty()) return ctx.RequireScalar(1);
  const bool blocked = attrs.block_size > 0;
  const bool lines_up =
      attrs.axis >= -rank && attrs.axis < rank && ctx.InputRank(1) == (blocked ? rank : 1);
  if (!lines_up) {
    return ctx.Require(Equal(ElementCount(scale), 1),
                       "{} is {}, which does not suit x of shape {} with axis {} and block_size {}",
                       ctx.op().InputName(1), scale, x, attrs.axis, attrs.block_size);
  }
  const int axis = NormalizeAxis(attrs.axis, rank);
  if (blocked) {
    SymShape blocks = x;
    blocks[axis] = CeilDiv(x[axis], attrs.block_size);
    RequireShape(ctx, 1, blocks, "to have a scale for each block");
  } else {
    ctx.Require(EqualOrOne(scale[0], x[axis]), "{} is {}, but axis {} of x has length {}",
                ctx.op().InputName(1), scale, attrs.axis, x[axis]);
  }
}

void InferScaled(ShapesContext& ctx) {
  ctx.SetOutputShape(0, ctx.InputShape(0));
  CheckScale(ctx);
  if (!ctx.HasInput(2)) return;
  if (ctx.InputRank(1) == ctx.InputRank(2)) {
    return RequireShape(ctx, 2, ctx.InputShape(1), "like the scale");
  }
  ctx.RequireScalar(1);
  ctx.RequireScalar(2);
}

void InferQuantize(ShapesContext& ctx) {
  const auto& attrs = ctx.Attrs<QuantizeAttrs>();
  if (attrs.precision != kUndefined && !kFloats.Contains(attrs.precision)) {
    Fail("precision is {}, but must be one of {}", attrs.precision, Join(kFloats.Members()));
  }
  if (attrs.output_dtype != kUndefined) {
    if (ctx.HasInput(2) && ctx.InputType(2) != attrs.output_dtype) {
      if (ctx.InputType(2) == kUndefined) ctx.Abandon();
      Fail("output_dtype is {}, but y_zero_point is {}", attrs.output_dtype, ctx.InputType(2));
    }
    ctx.SetOutputType(0, attrs.output_dtype);
  } else if (!ctx.HasInput(2)) {
    ctx.SetOutputType(0, kUint8);
  }
  InferScaled(ctx);
}

void InferDequantize(ShapesContext& ctx) {
  const DataType asked = ctx.Attrs<QuantizeAttrs>().output_dtype;
  if (ctx.version() >= 23) ctx.SetOutputType(0, asked != kUndefined ? asked : ctx.InputType(1));
  InferScaled(ctx);
}

void InferDynamic(ShapesContext& ctx) {
  ctx.SetOutputShape(1, {});
  ctx.SetOutputShape(2, {});
  ctx.SetOutputShape(0, ctx.InputShape(0));
}

// Scales and zero points that are not float32 are widened.
SymDim WidenedParameters(ShapesContext& ctx) {
  SymDim bytes = 0;
  for (const int index : {1, 2}) {
    if (!ctx.HasInput(index) || ctx.InputType(index) == kFloat32) continue;
    bytes += ScratchFor(ElementCount(ctx.InputShape(index)), sizeof(float));
  }
  return bytes;
}

}  // namespace

void AddShapesAs(Registrar& registrar, std::string_view quantize, std::string_view dequantize) {
  registrar.ShapeFn(quantize, InferQuantize);
  registrar.ShapeFn(dequantize, InferDequantize);
  registrar.PeakMemoryFn(quantize, WidenedParameters);
  registrar.PeakMemoryFn(dequantize, WidenedParameters);
}

void AddShapes(Registrar& registrar) {
  AddShapesAs(registrar, "QuantizeLinear", "DequantizeLinear");
  registrar.ShapeFn("DynamicQuantizeLinear", InferDynamic);
}

}  // namespace lampo::ops::quantize_linear
