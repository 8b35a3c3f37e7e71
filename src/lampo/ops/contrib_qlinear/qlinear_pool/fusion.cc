#include <algorithm>
#include <numeric>

#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/coded_operand/lowering.h"
#include "lampo/ops/contrib_qlinear/qlinear_pool/attrs.h"
#include "lampo/ops/tensor/transpose/attrs.h"

namespace lampo::ops::qlinear_pool {
namespace {

// Rotates the axes after the batch, so that axis `front` comes first among them.
ValueId RotateAxes(Rewriter& rw, ValueId image, int rank, int front) {
  TransposeAttrs attrs{std::vector<int64_t>(rank)};
  std::iota(attrs.perm.begin(), attrs.perm.end(), 0);
  std::rotate(attrs.perm.begin() + 1, attrs.perm.begin() + front, attrs.perm.end());
  return rw.Add("Transpose", {image}, attrs);
}

void LowerCodedPool(Rewriter& rw, const Node& node) {
  const auto& attrs = node.Attrs<QLinearPoolAttrs>();
  const std::string_view key = attrs.pool.global ? "GlobalAveragePool" : "AveragePool";
  if (!coded_operand::CanLower(rw, node, key, {1, 3})) return;
  if (attrs.channels_last && !rw.Has("Transpose")) return;
  ValueId image = node.input(0);
  const auto rank = static_cast<int>(rw.ShapeOf(image)->size());
  if (attrs.channels_last) image = RotateAxes(rw, image, rank, rank - 1);
  image = rw.Add(key, {coded_operand::AddDequantize(rw, image, node, 1)}, attrs.pool);
  image = coded_operand::AddQuantize(rw, image, node, 3);
  rw.Replace(node.output(), attrs.channels_last ? RotateAxes(rw, image, rank, 2) : image);
}

}  // namespace

void AddRules(Registrar& registrar) {
  registrar.Rule("QLinearAveragePool is lowered", FusionStage::kCleanUp,
                 "com.microsoft:QLinearAveragePool", LowerCodedPool);
  registrar.Rule("QLinearGlobalAveragePool is lowered", FusionStage::kCleanUp,
                 "com.microsoft:QLinearGlobalAveragePool", LowerCodedPool);
}

}  // namespace lampo::ops::qlinear_pool
