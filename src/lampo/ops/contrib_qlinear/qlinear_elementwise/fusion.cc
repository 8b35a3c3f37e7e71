#include "lampo/op/registrar.h"
#include "lampo/ops/activation/nonlinearity/attrs.h"
#include "lampo/ops/contrib_qlinear/coded_operand/lowering.h"
#include "lampo/ops/contrib_qlinear/qlinear_elementwise/attrs.h"

namespace lampo::ops::qlinear_elementwise {
namespace {

using coded_operand::AddQuantize;
using coded_operand::CanLower;
using coded_operand::DequantizedInput;

void LowerBinary(Rewriter& rw, const Node& node) {
  const std::string_view key = node.Is("com.microsoft:QLinearAdd") ? "Add" : "Mul";
  if (!CanLower(rw, node, key, {1, 4, 6})) return;
  const ValueId y = rw.Add(key, {DequantizedInput(rw, node, 0), DequantizedInput(rw, node, 3)});
  rw.Replace(node.output(), AddQuantize(rw, y, node, 6));
}

void LowerSigmoid(Rewriter& rw, const Node& node) {
  if (!CanLower(rw, node, "Sigmoid", {1, 3})) return;
  const ValueId y = rw.Add("Sigmoid", {DequantizedInput(rw, node, 0)});
  rw.Replace(node.output(), AddQuantize(rw, y, node, 3));
}

void LowerLeakyRelu(Rewriter& rw, const Node& node) {
  if (!CanLower(rw, node, "LeakyRelu", {1, 3})) return;
  const LeakyReluAttrs attrs{node.Attrs<QLinearLeakyReluAttrs>().alpha};
  const ValueId y = rw.Add("LeakyRelu", {DequantizedInput(rw, node, 0)}, attrs);
  rw.Replace(node.output(), AddQuantize(rw, y, node, 3));
}

void LowerWhere(Rewriter& rw, const Node& node) {
  if (!CanLower(rw, node, "Where", {2, 5, 7})) return;
  const ValueId z = rw.Add(
      "Where", {node.input(0), DequantizedInput(rw, node, 1), DequantizedInput(rw, node, 4)});
  rw.Replace(node.output(), AddQuantize(rw, z, node, 7));
}

}  // namespace

void AddRules(Registrar& registrar) {
  constexpr FusionStage kStage = FusionStage::kCleanUp;
  registrar.Rule("QLinearAdd is lowered", kStage, "com.microsoft:QLinearAdd", LowerBinary);
  registrar.Rule("QLinearMul is lowered", kStage, "com.microsoft:QLinearMul", LowerBinary);
  registrar.Rule("QLinearSigmoid is lowered", kStage, "com.microsoft:QLinearSigmoid", LowerSigmoid);
  registrar.Rule("QLinearLeakyRelu is lowered", kStage, "com.microsoft:QLinearLeakyRelu",
                 LowerLeakyRelu);
  registrar.Rule("QLinearWhere is lowered", kStage, "com.microsoft:QLinearWhere", LowerWhere);
}

}  // namespace lampo::ops::qlinear_elementwise
