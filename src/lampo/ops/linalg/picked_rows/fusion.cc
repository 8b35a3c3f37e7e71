// A classifier reads one token of its last layer, and so does a language model's next-token head.
// These rules move that choice in front of the operators that treat each row by itself.
#include "lampo/op/registrar.h"
#include "lampo/ops/linalg/linear/attrs.h"
#include "lampo/ops/norm/layer_norm/attrs.h"
#include "lampo/ops/tensor/gather/attrs.h"
#include "lampo/passes/rewriter.h"

namespace lampo::ops::picked_rows {
namespace {

// Whether a Gather or a Slice keeps rows whole, and never makes more of them.
bool PicksRows(const Rewriter& rw, const Node& pick) {
  const SymShape* shape = rw.ShapeOf(pick.input(0));
  if (pick.deferred || shape == nullptr) return false;
  const auto rank = static_cast<int>(shape->size());
  if (pick.Is("Gather")) {
    return rw.Scalar(pick.input(1)) &&
           NormalizeAxis(pick.Attrs<GatherAttrs>().axis, rank) < rank - 1;
  }
  const std::optional<double> axis = rw.Scalar(pick.input(3));
  return axis && NormalizeAxis(static_cast<int64_t>(*axis), rank) < rank - 1;
}

ValueId PickFrom(Rewriter& rw, const Node& pick, ValueId value) {
  ValueIds inputs = pick.inputs;
  inputs[0] = value;
  return rw.AddLike(pick, inputs)[0];
}

bool NormalizesEachRow(const Rewriter& rw, const Node& node) {
  if (!node.Is("LayerNormalization") && !node.Is("RMSNormalization")) return false;
  if (rw.IsUsed(node.output(1)) || rw.IsUsed(node.output(2))) return false;
  for (const ValueId weight : {node.input(1), node.input(2)}) {
    if (weight != kNoValue && rw.ShapeOf(weight)->size() > 1) return false;
  }
  const auto rank = static_cast<int>(rw.ShapeOf(node.input(0))->size());
  return NormalizeAxis(node.Attrs<LayerNormAttrs>().axis, rank) == rank - 1;
}

void PickEarlier(Rewriter& rw, const Node& pick) {
  const Node* node = rw.SoleProducer(pick.input(0));
  if (node == nullptr || node->deferred || node->output() != pick.input(0)) return;
  if (!PicksRows(rw, pick)) return;
  ValueIds inputs = node->inputs;
  if (node->Is("lampo:Linear") || node->Is("lampo:CodedLinear") ||
      node->Is("lampo:IntegerLinear")) {
    for (const int index : {LinearAttrs::kX, LinearAttrs::kResidual}) {
      if (node->op->HasInput(index)) inputs[index] = PickFrom(rw, pick, inputs[index]);
    }
    rw.Replace(pick.output(), rw.AddLike(*node, inputs)[0]);
  } else if (NormalizesEachRow(rw, *node)) {
    LayerNormAttrs attrs = node->Attrs<LayerNormAttrs>();
    attrs.axis = -1;  // a Gather may drop an axis
    inputs[0] = PickFrom(rw, pick, inputs[0]);
    rw.Replace(pick.output(), rw.Add(node->op->key(), inputs, attrs));
  }
}

}  // namespace

void AddRules(Registrar& registrar) {
  registrar.Rule("Gather rows earlier", FusionStage::kAbsorb, "Gather", PickEarlier);
  registrar.Rule("Slice rows earlier", FusionStage::kAbsorb, "Slice", PickEarlier);
}

}  // namespace lampo::ops::picked_rows
