#include <algorithm>

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/coded_operand/lowering.h"
#include "lampo/ops/contrib_qlinear/qlinear_softmax/attrs.h"
#include "lampo/ops/tensor/flatten/attrs.h"
#include "lampo/ops/tensor/reshape/attrs.h"

namespace lampo::ops::qlinear_softmax {
namespace {

void LowerCodedSoftmax(Rewriter& rw, const Node& node) {
  if (!coded_operand::CanLower(rw, node, "Softmax", {1, 3})) return;
  const SymShape shape = *rw.ShapeOf(node.input(0));
  const auto row = node.Attrs<QLinearSoftmaxAttrs>().Row(static_cast<int>(shape.size()));
  const auto softmax = [&](ValueId x, int axis) {
    const ValueId scores = coded_operand::AddDequantize(rw, x, node, 1);
    return coded_operand::AddQuantize(rw, rw.Add("Softmax", {scores}, SoftmaxAttrs{axis}), node, 3);
  };
  if (row.end == row.begin + 1) return rw.Replace(node.output(), softmax(node.input(0), row.begin));

  if (!rw.Has("Flatten") || !rw.Has("Reshape")) return;
  if (!std::all_of(shape.begin(), shape.end(), [](const SymDim& d) { return d.is_known(); }))
    return;
  const ValueId rows = softmax(rw.Add("Flatten", {node.input(0)}, FlattenAttrs{row.begin}), 1);
  rw.Replace(node.output(), rw.Add("Reshape", {rows, rw.AddDims(shape)},
                                   ReshapeAttrs{.shape = {}, .allow_zero = true}));
}

}  // namespace

void AddRules(Registrar& registrar) {
  registrar.Rule("QLinearSoftmax is lowered", FusionStage::kCleanUp, "com.microsoft:QLinearSoftmax",
                 LowerCodedSoftmax);
}

}  // namespace lampo::ops::qlinear_softmax
