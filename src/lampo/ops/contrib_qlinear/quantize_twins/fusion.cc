#include "lampo/op/registrar.h"
#include "lampo/ops/quantize/quantize_linear/attrs.h"
#include "lampo/passes/rewriter.h"

namespace lampo::ops::quantize_twins {
namespace {

// The rules for quantised graphs look for the standard operators.
void LowerTwin(Rewriter& rw, const Node& node) {
  const std::string& key = node.op->schema()->name;
  if (node.deferred || !rw.Has(key)) return;
  QuantizeAttrs attrs = node.Attrs<QuantizeAttrs>();
  if (rw.Type(node.input(1)) == attrs.precision) attrs.precision = kUndefined;
  rw.Replace(node.output(), rw.Add(key, node.inputs, attrs));
}

}  // namespace

void AddRules(Registrar& registrar) {
  registrar.Rule("com.microsoft's QuantizeLinear is lowered", FusionStage::kCleanUp,
                 "com.microsoft:QuantizeLinear", LowerTwin);
  registrar.Rule("com.microsoft's DequantizeLinear is lowered", FusionStage::kCleanUp,
                 "com.microsoft:DequantizeLinear", LowerTwin);
}

}  // namespace lampo::ops::quantize_twins
