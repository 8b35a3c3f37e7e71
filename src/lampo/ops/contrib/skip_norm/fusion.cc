#include "lampo/op/registrar.h"
#include "lampo/ops/contrib/skip_norm/attrs.h"
#include "lampo/ops/norm/layer_norm/attrs.h"
#include "lampo/passes/rewriter.h"

namespace lampo::ops::skip_norm {
namespace {

bool IsProductByWeight(const Rewriter& rw, ValueId value) {
  const Node* node = rw.SoleProducer(value);
  return node != nullptr &&
         (node->Is("MatMul") || node->Is("Gemm") || node->Is("lampo:CodedLinear") ||
          node->Is("lampo:IntegerLinear")) &&
         rw.Constant(node->input(1)) != nullptr;
}

// A product adds a bias and a residual on its way to memory. After any other node, this operator's
// one pass is the faster.
void GiveSumToProduct(Rewriter& rw, const Node& node) {
  const bool simplified = node.Is(kSimplified);
  const std::string_view norm = simplified ? "RMSNormalization" : "LayerNormalization";
  const int side = IsProductByWeight(rw, node.input(kX)) ? kX : kSkip;
  ValueId sum = node.input(side);
  const ValueId residual = node.input(side == kX ? kSkip : kX);
  if (node.deferred || rw.Type(sum) != kFloat32 || !IsProductByWeight(rw, sum) ||
      !rw.SameShape(sum, residual) || rw.IsUsed(node.output(kMean)) ||
      rw.IsUsed(node.output(kInverseDeviation)) || !rw.Has("Add") || !rw.Has(norm)) {
    return;
  }
  const ValueId bias = node.input(BiasInput(*node.op));
  if (bias != kNoValue) sum = rw.Add("Add", {sum, bias});
  sum = rw.Add("Add", {sum, residual});
  ValueIds inputs{sum, node.input(kGamma)};
  if (!simplified) inputs.push_back(node.input(kBeta));
  const LayerNormAttrs attrs{.epsilon = node.Attrs<SkipNormAttrs>().epsilon};
  rw.Replace(node.output(kY), rw.Add(norm, inputs, attrs));
  if (rw.IsUsed(node.output(kSum))) rw.Replace(node.output(kSum), sum);
}

}  // namespace

void AddRules(Registrar& registrar) {
  constexpr FusionStage kStage = FusionStage::kCompose;
  registrar.Rule("SkipLayerNormalization is lowered", kStage, kCentred, GiveSumToProduct);
  registrar.Rule("SkipSimplifiedLayerNormalization is lowered", kStage, kSimplified,
                 GiveSumToProduct);
}

}  // namespace lampo::ops::skip_norm
