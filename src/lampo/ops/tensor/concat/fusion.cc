#include "lampo/op/registrar.h"
#include "lampo/ops/tensor/concat/attrs.h"
#include "lampo/ops/tensor/transpose/permutation.h"

namespace lampo::ops::concat {
namespace {

void DropEmptyInputs(Rewriter& rw, const Node& node) {
  const SymShape* shape = rw.ShapeOf(node.output());
  if (node.deferred || shape == nullptr) return;
  const int axis = NormalizeAxis(node.Attrs<ConcatAttrs>().axis, std::ssize(*shape));
  ValueIds kept;
  for (const ValueId input : node.inputs) {
    if ((*rw.ShapeOf(input))[axis] != 0) kept.push_back(input);
  }
  if (kept.empty()) kept.push_back(node.input(0));
  if (kept.size() == 1) return rw.Replace(node.output(), kept.front());
  if (kept.size() < node.inputs.size())
    rw.Replace(node.output(), rw.Add("Concat", kept, ConcatAttrs{axis}));
}

// Transpose(Concat(Transpose(x), rest)) is Concat(x, Transpose(rest)) if the two undo each other.
// That pays where x is an input and the parts are joined along its first axis, which is how a State
// keeps a cache. Other readers get a Transpose back, which attention reads through.
void AppendInStoredOrder(Rewriter& rw, const Node& node) {
  const Node* concat = rw.Producer(node.input(0), "Concat");
  if (concat == nullptr || concat->deferred || !rw.Info(concat->output()).is_sized()) return;
  const Node* turn = rw.Producer(concat->input(0));
  const std::optional<Shape> perm = PermutationOf(rw, &node);
  if (!perm || PermutationOf(rw, turn) != InversePermutation(*perm)) return;
  const ValueId stored = turn->input(0);
  if (rw.Producer(stored) != nullptr || rw.Constant(stored) != nullptr ||
      NormalizeAxis(concat->Attrs<ConcatAttrs>().axis, std::ssize(*perm)) != perm->front()) {
    return;
  }
  ValueIds parts{stored};
  for (size_t i = 1; i < concat->inputs.size(); ++i)
    parts.push_back(AddTranspose(rw, concat->inputs[i], *perm));
  const ValueId joined = rw.Add("Concat", parts, ConcatAttrs{0});
  rw.Replace(node.output(), joined);
  rw.Replace(concat->output(), AddTranspose(rw, joined, InversePermutation(*perm)));
}

}  // namespace

void AddRules(Registrar& registrar) {
  registrar.Rule("drop empty parts", FusionStage::kCleanUp, "Concat", DropEmptyInputs);
  registrar.Rule("append in stored order", FusionStage::kCleanUp, "Transpose", AppendInStoredOrder);
}

}  // namespace lampo::ops::concat
