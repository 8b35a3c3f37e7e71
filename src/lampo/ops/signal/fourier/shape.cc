#include "lampo/op/registrar.h"
#include "lampo/op/shapes_context.h"
#include "lampo/ops/signal/fourier/attrs.h"
#include "lampo/ops/signal/fourier/fft.h"

namespace lampo::ops::fourier {
namespace {

void RequireRealOrComplex(ShapesContext& ctx) {
  const SymShape& shape = ctx.InputShape(0);
  ctx.Require(EqualOrOne(shape.back(), 2),
              "the input is {}, but its last axis must be 1 (real) or 2 (complex)", shape);
}

void RequireLength(ShapesContext& ctx, const SymDim& length, int64_t least) {
  for (const Condition& condition : {AtLeast(length, least), AtMost(length, kMaxLength)}) {
    ctx.Require(condition, "the transform's length is {}, but must be from 1 to {}", length,
                kMaxLength);
  }
}

// A length that only the run will tell is a new Unknown, since a size is never negative.
SymDim AsSize(const SymDim& size) { return size.is_known() ? size : SymDim::Unknown(); }

int DftAxis(ShapesContext& ctx) {
  const SymDim given = ctx.HasInput(2) ? ctx.Int(2) : ctx.Attrs<DftAttrs>().axis;
  if (!given.is_constant()) ctx.Abandon();
  const int axis = NormalizeAxis(given.constant(), ctx.InputRank(0));
  if (axis == ctx.InputRank(0) - 1) {
    Fail("axis {} is the last, which holds real and imaginary parts", given);
  }
  return axis;
}

SymDim DftLength(ShapesContext& ctx, int axis) {
  if (ctx.HasInput(1)) return ctx.Int(1);
  const auto& attrs = ctx.Attrs<DftAttrs>();
  const SymDim& given = ctx.InputShape(0)[axis];
  return attrs.inverse && attrs.onesided ? (given - 1) * 2 : given;
}

void InferDft(ShapesContext& ctx) {
  const auto& attrs = ctx.Attrs<DftAttrs>();
  ctx.RequireRankAtLeast(0, 2);
  RequireRealOrComplex(ctx);
  SymShape shape = ctx.InputShape(0);
  if (attrs.onesided) {
    ctx.Require(Equal(shape.back(), attrs.inverse ? 2 : 1),
                "the input is {}, but a one-sided {} must be {}", shape,
                attrs.inverse ? "spectrum" : "signal", attrs.inverse ? "complex" : "real");
  }
  shape.back() = attrs.onesided && attrs.inverse ? 1 : 2;
  SymShape along_any_axis = UnknownShape(shape.size());
  along_any_axis.back() = shape.back();
  ctx.SetOutputShape(0, ctx.HasInput(1) || attrs.onesided ? along_any_axis : shape);

  const int axis = DftAxis(ctx);
  const SymDim length = DftLength(ctx, axis);
  // An empty axis may simply stay empty.
  RequireLength(ctx, length, ctx.HasInput(1) || attrs.onesided ? 1 : 0);
  shape[axis] = AsSize(attrs.onesided && !attrs.inverse ? FloorDiv(length, 2) + 1 : length);
  ctx.SetOutputShape(0, shape);
}

SymDim FrameLength(ShapesContext& ctx) {
  if (!ctx.HasInput(2)) return ctx.HasInput(3) ? ctx.Int(3) : ctx.InputShape(0)[1];
  ctx.RequireRank(2, 1);
  const SymDim& window = ctx.InputShape(2)[0];
  if (!ctx.HasInput(3)) return window;
  const SymDim length = ctx.Int(3);
  return ctx.Merge(window, length, "the window has {} elements, but frame_length is {}", window,
                   length);
}

void InferStft(ShapesContext& ctx) {
  ctx.SetOutputShape(0, UnknownShape(4));
  // PyTorch exports a real signal without its last axis.
  if (ctx.InputRank(0) != 2) {
    ctx.RequireRank(0, 3);
    RequireRealOrComplex(ctx);
  }
  const SymShape& signal = ctx.InputShape(0);
  const SymDim step = ctx.Int(1);
  ctx.Require(AtLeast(step, 1), "frame_step is {}, but must be positive", step);
  const SymDim length = FrameLength(ctx);
  RequireLength(ctx, length, 1);
  ctx.Require(AtMost(length, signal[1]), "a frame has {} samples, but the signal has only {}",
              length, signal[1]);
  const SymDim bins = ctx.Attrs<StftAttrs>().onesided ? FloorDiv(length, 2) + 1 : length;
  ctx.SetOutputShape(
      0, {signal[0], AsSize(FloorDiv(signal[1] - length, step) + 1), AsSize(bins), SymDim(2)});
}

SymDim TransformScratch(ShapesContext& ctx, const SymDim& length, const SymDim& rows,
                        bool in_float64) {
  const int64_t width = in_float64 ? sizeof(Complex<double>) : sizeof(Complex<float>);
  const SymDim padded = length.is_constant() ? PaddedLength(length.constant()) : length * 4;
  return ScratchFor(TableSize(length, padded) * Min(rows, 1), width) +
         ScratchFor(WorkSize(padded) * Min(rows, ctx.threads()), width);
}

SymDim DftScratch(ShapesContext& ctx) {
  const int axis = DftAxis(ctx);
  const SymShape& shape = ctx.InputShape(0);
  const SymDim rows =
      ElementCount(shape, 0, axis) * ElementCount(shape, axis + 1, shape.size() - 1);
  return TransformScratch(ctx, DftLength(ctx, axis), rows, ctx.InputType(0) == kFloat64);
}

SymDim StftScratch(ShapesContext& ctx) {
  const std::optional<SymShape>& output = ctx.Output(0).shape;
  if (!output || !IsKnown(*output)) return SymDim::Unknown();
  return TransformScratch(ctx, FrameLength(ctx), ElementCount(*output, 0, 2), /*in_float64=*/true);
}

}  // namespace

void AddShapes(Registrar& registrar) {
  registrar.ShapeFn("DFT", InferDft);
  registrar.PeakMemoryFn("DFT", DftScratch);
  registrar.ShapeFn("STFT", InferStft);
  registrar.PeakMemoryFn("STFT", StftScratch);
}

}  // namespace lampo::ops::fourier
