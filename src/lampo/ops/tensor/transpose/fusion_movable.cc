#include <algorithm>
#include <numeric>

#include "lampo/ops/image/resize/attrs.h"
#include "lampo/ops/index/pad/attrs.h"
#include "lampo/ops/tensor/concat/attrs.h"
#include "lampo/ops/tensor/slice/attrs.h"
#include "lampo/ops/tensor/slice/view.h"
#include "lampo/ops/tensor/split/attrs.h"
#include "lampo/ops/tensor/transpose/movable.h"
#include "lampo/ops/tensor/transpose/rules.h"
#include "lampo/tensor/convert.h"

namespace lampo::ops::transpose {
namespace {

int64_t AxisBefore(int64_t axis, const Shape& perm) {
  return perm[NormalizeAxis(axis, std::ssize(perm))];
}

ValueIds AddMovedSplit(Rewriter& rw, const Node& node, ValueId data, const Shape& perm) {
  const int axis = NormalizeAxis(node.Attrs<SplitAttrs>().axis, std::ssize(perm));
  SymShape sizes;
  for (const ValueId part : node.outputs) sizes.push_back((*rw.ShapeOf(part))[axis]);
  return rw.AddWithOutputs("Split", {data, rw.AddDims(sizes)}, SplitAttrs{.axis = perm[axis]},
                           node.op->output_count());
}

ValueId AddMovedSlice(Rewriter& rw, const Node& node, ValueIds inputs, const Shape& perm) {
  const auto& attrs = node.Attrs<SliceAttrs>();
  inputs.resize(slice::kSteps + 1, kNoValue);
  if (inputs[slice::kStarts] == kNoValue) {
    inputs[slice::kStarts] = rw.AddDims(ToSymShape(attrs.starts));
    inputs[slice::kEnds] = rw.AddDims(ToSymShape(attrs.ends));
  }
  const Tensor* given = rw.Constant(inputs[slice::kAxes]);
  Shape axes = given != nullptr ? ToInts(*given) : Shape(attrs.axes);
  if (axes.empty()) {
    axes.resize(rw.ShapeOf(inputs[slice::kStarts])->front().constant());
    std::iota(axes.begin(), axes.end(), 0);
  }
  for (int64_t& axis : axes) axis = AxisBefore(axis, perm);
  inputs[slice::kAxes] = rw.AddConstant(
      Convert(Tensor::From<int64_t>({std::ssize(axes)}, axes), rw.Type(inputs[slice::kStarts])));
  return rw.Add("Slice", inputs);
}

// For the axes that a node names, or all if it names none, those that they were before `perm`.
Shape AxesBefore(Shape axes, const Shape& perm) {
  for (int64_t& axis : axes) axis = AxisBefore(axis, perm);
  return axes.empty() ? perm : axes;
}

ValueId AddMovedPad(Rewriter& rw, const Node& node, ValueIds inputs, const Shape& perm) {
  const auto& attrs = node.Attrs<PadAttrs>();
  inputs.resize(4, kNoValue);
  if (inputs[1] == kNoValue) {
    inputs[1] = rw.AddDims(ToSymShape(attrs.pads));
    inputs[2] = rw.AddConstant(Convert(Tensor::Scalar(attrs.value), rw.Type(inputs[0])));
  }
  const Shape axes = inputs[3] != kNoValue ? ToInts(*rw.Constant(inputs[3])) : Shape();
  inputs[3] = rw.AddDims(ToSymShape(AxesBefore(axes, perm)));
  return rw.Add("Pad", inputs, attrs);
}

ValueId AddMovedResize(Rewriter& rw, const Node& node, ValueIds inputs, const Shape& perm) {
  ResizeAttrs attrs = node.Attrs<ResizeAttrs>();
  const Shape axes = AxesBefore(Shape(attrs.axes), perm);
  attrs.axes.assign(axes.begin(), axes.end());
  if (node.op->version() < 11) {
    attrs.rounding = ResizeAttrs::Rounding::kDown;
    inputs = {inputs[0], kNoValue,
              attrs.scales.empty()
                  ? inputs[1]
                  : rw.AddConstant(Tensor::From<float>({std::ssize(perm)}, attrs.scales))};
  }
  return rw.Add("Resize", inputs, attrs);
}

// Whether the newest version of the operator can do the work of `node` on other axes.
bool CanMoveResizing(const Rewriter& rw, const Node& node) {
  if (node.Is("Pad")) {
    // A convolution may yet take the padding over.
    if (rw.SoleConsumer(node.output(), "Conv") != nullptr) return false;
    const Tensor* axes = rw.Constant(node.input(3));
    return node.input(3) == kNoValue || (axes != nullptr && axes->size() > 0);
  }
  const auto& attrs = node.Attrs<ResizeAttrs>();
  // Integers are rounded once, after passes whose order depends on the axes.
  const bool picks = attrs.mode == ResizeAttrs::Mode::kNearest;
  if (!rw.Has("Resize") || (!picks && rw.Type(node.output()) != kFloat32)) return false;
  if (node.op->version() >= 11 || node.Is("Upsample")) return true;
  // Opset 10 rounds positions up on an axis that shrinks, and down on the others.
  if (!picks) return true;
  if (rw.Constant(node.input(1)) == nullptr) return false;
  const std::vector<float> scales = ToVector<float>(*rw.Constant(node.input(1)));
  return std::all_of(scales.begin(), scales.end(), [](float scale) { return scale >= 1; });
}

// Whether a node is a QuantizeLinear or a DequantizeLinear that treats all elements alike.
bool CanMoveCoding(const Rewriter& rw, const Node& node) {
  if (!node.Is("QuantizeLinear") && !node.Is("DequantizeLinear")) return false;
  const SymShape* scale = rw.ShapeOf(node.input(1));
  if (scale == nullptr || ElementCount(*scale) != 1) return false;
  if (node.Is("QuantizeLinear")) return true;
  // A product may yet take the codes, if nothing comes between.
  constexpr size_t kMostReaders = 16;
  const std::vector<NodeId>& readers = rw.graph().value(node.output()).consumers;
  return readers.size() <= kMostReaders &&
         std::none_of(readers.begin(), readers.end(), [&](NodeId id) {
           const Node& reader = rw.graph().node(id);
           return reader.Is("Conv") || reader.Is("MatMul") || reader.Is("Gemm");
         });
}

}  // namespace

int MovableInputs(const Rewriter& rw, const Node& node) {
  if (node.deferred || node.op->schema() == nullptr) return 0;
  const OpSchema& schema = *node.op->schema();
  const bool reads_one = node.Is("Split") || node.Is("Slice") || CanMoveCoding(rw, node) ||
                         (Resizes(node) && CanMoveResizing(rw, node));
  if (!reads_one && !node.Is("Concat") && !(schema.elementwise && schema.deterministic)) return 0;
  for (const ValueId output : node.outputs) {
    if (!CanRearrange(rw, output)) return 0;
  }
  return reads_one ? 1 : node.op->input_count();
}

ValueIds AddMoved(Rewriter& rw, const Node& node, ValueIds inputs, const Shape& perm) {
  if (node.Is("Concat")) {
    return {
        rw.Add("Concat", inputs, ConcatAttrs{AxisBefore(node.Attrs<ConcatAttrs>().axis, perm)})};
  }
  if (node.Is("Split")) return AddMovedSplit(rw, node, inputs[0], perm);
  if (node.Is("Slice")) return {AddMovedSlice(rw, node, std::move(inputs), perm)};
  if (node.Is("Pad")) return {AddMovedPad(rw, node, std::move(inputs), perm)};
  if (Resizes(node)) return {AddMovedResize(rw, node, std::move(inputs), perm)};
  return rw.AddLike(node, inputs);
}

}  // namespace lampo::ops::transpose
