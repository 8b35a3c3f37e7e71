#include "lampo/op/registrar.h"
#include "lampo/ops/activation/fused/match.h"
#include "lampo/ops/linalg/gemm/attrs.h"
#include "lampo/ops/linalg/linear/attrs.h"
#include "lampo/ops/linalg/linear/coded_attrs.h"
#include "lampo/ops/linalg/product/scaling.h"
#include "lampo/ops/linalg/product/stored_weight.h"
#include "lampo/ops/math/arithmetic/match.h"
#include "lampo/ops/tensor/reshape/attrs.h"
#include "lampo/passes/rewriter.h"
#include "lampo/plan/memory_plan.h"
#include "lampo/tensor/convert.h"

namespace lampo::ops::linear {
namespace {

// A Linear that is being put together.
struct Layer {
  ValueId x = kNoValue;
  ValueId weight = kNoValue;
  ValueId bias = kNoValue;
  ValueId residual = kNoValue;
  LinearAttrs attrs;
  const Node* source = nullptr;  // the Linear, or quantised form of one, that it adds to

  bool activates() const { return attrs.activation.value.kind != cpu::ActivationKind::kNone; }
};

// The Linear that makes `value` for one reader alone.
std::optional<Layer> SoleLayer(const Rewriter& rw, ValueId value) {
  using enum LinearAttrs::Input;
  const Node* node = rw.SoleProducer(value);
  if (node == nullptr || rw.Type(value) != kFloat32) return std::nullopt;
  const bool coded = node->Is("lampo:CodedLinear");
  if (!coded && !node->Is("lampo:Linear") && !node->Is("lampo:IntegerLinear")) return std::nullopt;
  const LinearAttrs attrs =
      coded ? node->Attrs<CodedLinearAttrs>().linear : node->Attrs<LinearAttrs>();
  return Layer{node->input(kX),
               node->input(kWeight),
               node->input(kBias),
               node->input(kResidual),
               attrs,
               node};
}

void ReplaceByLayer(Rewriter& rw, const Node& node, const Layer& layer) {
  ValueIds inputs{layer.x, layer.weight, layer.bias, layer.residual};
  const Node* source = layer.source;
  if (source == nullptr) {
    return rw.Replace(node.output(), rw.Add("lampo:Linear", inputs, layer.attrs));
  }
  for (int i = LinearAttrs::kResidual + 1; i < source->op->input_count(); ++i) {
    inputs.push_back(source->input(i));
  }
  if (!source->Is("lampo:CodedLinear")) {
    return rw.Replace(node.output(), rw.Add(source->op->key(), inputs, layer.attrs));
  }
  const CodedLinearAttrs attrs{layer.attrs, source->Attrs<CodedLinearAttrs>().coding};
  rw.Replace(node.output(), rw.Add("lampo:CodedLinear", inputs, attrs));
}

// Whether adding `value` to `result` adds one element to each column and changes no shape.
bool IsBiasFor(const Rewriter& rw, ValueId value, ValueId result) {
  const SymShape* bias = rw.ShapeOf(value);
  const SymShape* shape = rw.ShapeOf(result);
  return bias != nullptr && shape != nullptr && bias->size() <= shape->size() &&
         ElementCount(*bias) == shape->back() && (bias->empty() || bias->back() == shape->back());
}

// A new constant: factor * bias + addend, where the addend may be left out.
ValueId AdjustedBias(Rewriter& rw, ValueId bias, double factor, ValueId addend = kNoValue) {
  std::vector<float> values = ToVector<float>(*rw.Constant(bias));
  const std::vector<float> addends = addend != kNoValue ? ToVector<float>(*rw.Constant(addend))
                                                        : std::vector<float>(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<float>(factor * values[i] + addends[i]);
  }
  return rw.AddConstant(Tensor::From<float>({static_cast<int64_t>(values.size())}, values));
}

bool HasConstantWeight(const Rewriter& rw, const Node& node) {
  const Tensor* weight = rw.Constant(StoredWeight(rw, node));
  return !node.deferred && weight != nullptr && rw.Type(node.input(1)) == kFloat32 &&
         weight->rank() == 2 && rw.Type(node.input(0)) == kFloat32;
}

void FromMatMul(Rewriter& rw, const Node& node) {
  if (HasConstantWeight(rw, node))
    ReplaceByLayer(rw, node, {node.input(0), StoredWeight(rw, node)});
}

void FromGemm(Rewriter& rw, const Node& node) {
  const auto& gemm = node.Attrs<GemmAttrs>();
  if (!HasConstantWeight(rw, node) || gemm.transpose_a) return;
  Layer layer{.x = node.input(0),
              .weight = StoredWeight(rw, node),
              .attrs = {.alpha = gemm.alpha, .transpose_weight = gemm.transpose_b}};
  const ValueId c = node.input(2);
  if (c != kNoValue && gemm.beta != 0) {
    if (IsBiasFor(rw, c, node.output()) && (gemm.beta == 1 || rw.Constant(c) != nullptr)) {
      layer.bias = gemm.beta == 1 ? c : AdjustedBias(rw, c, gemm.beta);
    } else if (gemm.beta == 1 && rw.SameShape(c, node.output())) {
      layer.residual = c;
    } else {
      return;
    }
  }
  ReplaceByLayer(rw, node, layer);
}

// Gives the layer that makes `result` an addend, if it has a place for it.
bool TakeAddend(Rewriter& rw, ValueId result, ValueId addend, Layer& layer) {
  if (!layer.activates() && IsBiasFor(rw, addend, result)) {
    if (layer.bias == kNoValue) {
      layer.bias = addend;
      return true;
    }
    if (rw.Constant(layer.bias) != nullptr && rw.Constant(addend) != nullptr) {
      layer.bias = AdjustedBias(rw, layer.bias, 1, addend);
      return true;
    }
  }
  if (layer.residual != kNoValue || !rw.SameShape(addend, result)) return false;
  layer.residual = addend;
  layer.attrs.residual_after_activation = layer.activates();
  return true;
}

void AbsorbAdd(Rewriter& rw, const Node& node) {
  if (!IsPlainBinary(node, "Add")) return;
  for (const int side : {0, 1}) {
    std::optional<Layer> layer = SoleLayer(rw, node.input(side));
    if (layer && TakeAddend(rw, node.input(side), node.input(1 - side), *layer)) {
      return ReplaceByLayer(rw, node, *layer);
    }
  }
}

void AbsorbScale(Rewriter& rw, const Node& node) {
  const std::optional<Scaling> scaling = MatchScaling(rw, node);
  if (!scaling) return;
  std::optional<Layer> layer = SoleLayer(rw, scaling->operand);
  if (!layer || layer->activates() || layer->residual != kNoValue) return;
  const double alpha = layer->attrs.alpha * scaling->factor;
  if (!IsOrdinaryScale(alpha)) return;
  if (layer->bias != kNoValue) {
    if (rw.Constant(layer->bias) == nullptr) return;
    layer->bias = AdjustedBias(rw, layer->bias, scaling->factor);
  }
  layer->attrs.alpha = static_cast<float>(alpha);
  ReplaceByLayer(rw, node, *layer);
}

void AbsorbActivation(Rewriter& rw, const Node& node) {
  std::optional<Layer> layer = SoleLayer(rw, node.input(0));
  if (!layer || layer->activates()) return;
  const std::optional<cpu::Activation> activation = MatchActivation(rw, node);
  if (!activation) return;
  layer->attrs.activation.value = *activation;
  layer->attrs.residual_after_activation = false;
  ReplaceByLayer(rw, node, *layer);
}

// If `view` only regroups the rows of a product, adds a Reshape that does the same to its left
// factor `x`. Moved there, the view no longer parts the product from its readers.
ValueId RegroupRows(Rewriter& rw, const Node& view, ValueId x) {
  if (!IsViewNode(view) || view.deferred || !rw.Has("Reshape") || !rw.Info(x).is_sized() ||
      !rw.Info(view.output()).is_sized()) {
    return kNoValue;
  }
  SymShape shape = *rw.ShapeOf(view.output());
  const SymDim& columns = rw.ShapeOf(view.input(0))->back();
  if (shape.empty() || shape.back() != columns || columns == 0) return kNoValue;
  shape.back() = rw.ShapeOf(x)->back();
  return rw.Add("Reshape", {x, rw.AddDims(shape)}, ReshapeAttrs{.allow_zero = true});
}

void PassView(Rewriter& rw, const Node& node) {
  std::optional<Layer> layer = SoleLayer(rw, node.input(0));
  if (!layer || layer->residual != kNoValue) return;
  layer->x = RegroupRows(rw, node, layer->x);
  if (layer->x != kNoValue) ReplaceByLayer(rw, node, *layer);
}

// Exporters flatten the rows for an old Gemm and restore them after it. The newest takes any rank,
// so the two views can cancel before other patterns are matched.
void PassViewOfGemm(Rewriter& rw, const Node& node) {
  const Node* gemm = rw.SoleProducer(node.input(0), "Gemm");
  if (gemm == nullptr || !HasConstantWeight(rw, *gemm)) return;
  const auto& attrs = gemm->Attrs<GemmAttrs>();
  const ValueId c = gemm->input(2);
  if (attrs.transpose_a || (c != kNoValue && rw.ShapeOf(c)->size() > 1)) return;
  const ValueId x = RegroupRows(rw, node, gemm->input(0));
  if (x != kNoValue) rw.Replace(node.output(), rw.Add("Gemm", {x, gemm->input(1), c}, attrs));
}

}  // namespace

void AddRules(Registrar& registrar) {
  constexpr FusionStage kStage = FusionStage::kAbsorb;
  registrar.Rule("Linear from MatMul", kStage, "MatMul", FromMatMul);
  registrar.Rule("Linear from Gemm", kStage, "Gemm", FromGemm);
  registrar.Rule("Linear absorbs Add", kStage, "Add", AbsorbAdd);
  registrar.Rule("Linear absorbs Mul", kStage, "Mul", AbsorbScale);
  registrar.Rule("Linear absorbs Div", kStage, "Div", AbsorbScale);
  registrar.Rule("Linear absorbs an activation", kStage, /*root=*/"", AbsorbActivation);
  registrar.Rule("Linear passes a view", kStage, /*root=*/"", PassView);
  registrar.Rule("Gemm passes a view", FusionStage::kCleanUp, /*root=*/"", PassViewOfGemm);
}

}  // namespace lampo::ops::linear
