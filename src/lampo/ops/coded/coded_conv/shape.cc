#include "lampo/ops/conv/conv/shape.h"

#include "lampo/cpu/scratch.h"
#include "lampo/op/registrar.h"
#include "lampo/op/shapes_context.h"
#include "lampo/ops/coded/coded_conv/attrs.h"

namespace lampo::ops::coded_conv {
namespace {

void CheckOutputStage(ShapesContext& ctx, const CodedConvAttrs& attrs) {
  const DataType type = attrs.output_dtype;
  if (!(kByteCodes | kInt32 | kFloat32).Contains(type)) {
    Fail("output_dtype is {}, but must be int8, uint8, int32 or float32", type);
  }
  const int usable = type == kInt32 ? kImageScale : type == kFloat32 ? kAddend : kInputCount;
  for (int index = usable; index < kInputCount; ++index) {
    if (ctx.HasInput(index)) Fail("a result of {} takes no {}", type, ctx.op().InputName(index));
  }
  if (type == kInt32 && attrs.fused.activation.value.kind != cpu::ActivationKind::kNone) {
    Fail("a result of int32 takes no activation");
  }
  if (attrs.has_table()) {
    CheckCodeTable(attrs.table);
    if (attrs.table.dtype() != type) Fail("a result of {} takes no such table", type);
  }
  attrs.y.Check("y", type);
  attrs.augend.Check("augend", type);
  attrs.sum.Check("sum", type);
  if (ctx.HasInput(kAddend)) attrs.addend.Check("addend", ctx.InputType(kAddend));
}

void InferCodedConv(ShapesContext& ctx) {
  const auto& attrs = ctx.Attrs<CodedConvAttrs>();
  CheckOutputStage(ctx, attrs);
  ctx.SetOutputType(0, attrs.output_dtype);
  if (ctx.InputRank(kImage) > fused_conv::kMaxImageRank) {
    Fail("X must have rank {} or less, but is {}", fused_conv::kMaxImageRank,
         ctx.InputShape(kImage));
  }
  const SymShape shape =
      conv::ConvolvedShape(ctx, attrs.fused.conv, kFilter, ImageLayout::kChannelsLast);
  ctx.SetOutputShape(0, shape);
  for (const int index : {kImageZero, kImageScale}) {
    if (ctx.HasInput(index)) ctx.RequireScalar(index);
  }
  for (const int index : {kFilterZero, kFilterScale}) {
    if (ctx.HasInput(index) && ElementCount(ctx.InputShape(index)) != 1) {
      conv::RequirePerChannel(ctx, index, shape.back());
    }
  }
  for (const int index : {kBias, kShift}) conv::RequirePerChannel(ctx, index, shape.back());
  for (const int index : {kResidual, kAddend}) conv::RequireResidual(ctx, index, shape);
}

SymDim CodedConvScratch(ShapesContext& ctx) {
  const SymShape& filter = ctx.InputShape(kFilter);
  // There is room for one pixel's patch, however long that is.
  const int64_t groups = ctx.Attrs<CodedConvAttrs>().fused.conv.group;
  return ctx.threads() *
         (ScratchFor(ElementCount(filter, 1, filter.size()), groups) + cpu::kConvScratch);
}

}  // namespace

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn("lampo:QuantizedConv", InferCodedConv);
  registrar.PeakMemoryFn("lampo:QuantizedConv", CodedConvScratch);
  registrar.FlopsFn("lampo:QuantizedConv",
                    [](ShapesContext& ctx) { return conv::ConvFlops(ctx, kFilter); });
}

}  // namespace lampo::ops::coded_conv
