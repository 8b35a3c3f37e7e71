#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/coded_operand/lowering.h"
#include "lampo/ops/contrib_qlinear/qlinear_concat/attrs.h"
#include "lampo/ops/tensor/concat/attrs.h"

namespace lampo::ops::qlinear_concat {
namespace {

void LowerCodedConcat(Rewriter& rw, const Node& node) {
  constexpr int kFirst = QLinearConcatAttrs::kFirstPart;
  constexpr int kStep = QLinearConcatAttrs::kInputsPerPart;
  const int count = node.op->input_count();
  for (int i = kFirst; i < count; i += kStep) {
    if (!coded_operand::CanLower(rw, node, "Concat", {0, i + 1})) return;
  }
  ValueIds parts;
  for (int i = kFirst; i < count; i += kStep) {
    parts.push_back(coded_operand::DequantizedInput(rw, node, i));
  }
  const ValueId y = rw.Add("Concat", parts, ConcatAttrs{node.Attrs<QLinearConcatAttrs>().axis});
  rw.Replace(node.output(), coded_operand::AddQuantize(rw, y, node, 0));
}

}  // namespace

void AddRules(Registrar& registrar) {
  registrar.Rule("QLinearConcat is lowered", FusionStage::kCleanUp, "com.microsoft:QLinearConcat",
                 LowerCodedConcat);
}

}  // namespace lampo::ops::qlinear_concat
