// Hands the nodes after a lampo:QuantizedConv to its output stage, in the order of that stage.
#include <optional>

#include "lampo/op/registrar.h"
#include "lampo/ops/activation/fused/match.h"
#include "lampo/ops/coded/coded_binary/attrs.h"
#include "lampo/ops/coded/coded_conv/rules.h"
#include "lampo/ops/coded/coding/match.h"
#include "lampo/ops/coded/lookup/attrs.h"
#include "lampo/ops/conv/layout/channels_last.h"
#include "lampo/ops/math/arithmetic/match.h"

namespace lampo::ops::coded_conv {
namespace {

// The lampo:QuantizedConv that makes `value`, if that has this type and no other reader. Nothing
// else that the reader takes can then depend on the convolution.
std::optional<Draft> SoleCodedConv(const Rewriter& rw, ValueId value, DataType type) {
  const Node* node = rw.SoleProducer(value, "lampo:QuantizedConv");
  if (node == nullptr || rw.ShapeOf(value) == nullptr || rw.Type(value) != type)
    return std::nullopt;
  Draft draft{node->inputs, node->Attrs<CodedConvAttrs>()};
  draft.inputs.resize(kInputCount, kNoValue);
  return draft;
}

void AbsorbCast(Rewriter& rw, const Node& node) {
  std::optional<Draft> draft = SoleCodedConv(rw, node.input(0), kInt32);
  if (!draft || rw.Type(node.output()) != kFloat32) return;
  draft->attrs.output_dtype = kFloat32;
  rw.Replace(node.output(), draft->AddTo(rw));
}

// Changes the draft into itself times or plus `operand`, if it can.
bool ComposeWith(Rewriter& rw, bool multiplies, ValueId operand, const SymShape& image,
                 Draft& draft) {
  const SymShape* shape = rw.ShapeOf(operand);
  // The scale of a dynamic quantisation is only known during the run.
  if (multiplies && !draft.has(kImageScale) && !draft.has(kShift) && shape != nullptr &&
      shape->size() <= image.size() && ElementCount(*shape) == 1) {
    draft.inputs[kImageScale] = operand;
    return true;
  }
  const std::optional<Tensor> numbers = PerChannel(rw, operand, image);
  std::optional<Tensor> scale = PerChannel(rw, draft.inputs[kFilterScale], image, 1);
  std::optional<Tensor> shift = PerChannel(rw, draft.inputs[kShift], image, 0);
  if (!numbers || !scale || !shift || !ComposeChannelMap(multiplies, *numbers, *scale, *shift)) {
    return false;
  }
  if (multiplies) draft.inputs[kFilterScale] = rw.AddConstant(*scale);
  if (!multiplies || draft.has(kShift)) draft.inputs[kShift] = rw.AddConstant(*shift);
  return true;
}

void AbsorbScaleOrShift(Rewriter& rw, const Node& node) {
  const bool multiplies = IsPlainBinary(node, "Mul");
  if (!multiplies && !IsPlainBinary(node, "Add")) return;
  for (const int side : {0, 1}) {
    std::optional<Draft> draft = SoleCodedConv(rw, node.input(side), kFloat32);
    if (!draft || draft->has_activation() || draft->has(kResidual)) continue;
    if (ComposeWith(rw, multiplies, node.input(1 - side), *rw.ShapeOf(node.input(side)), *draft)) {
      return rw.Replace(node.output(), draft->AddTo(rw));
    }
  }
}

void AbsorbFloatActivation(Rewriter& rw, const Node& node) {
  std::optional<Draft> draft = SoleCodedConv(rw, node.input(0), kFloat32);
  if (!draft || draft->has_activation()) return;
  const std::optional<cpu::Activation> activation = MatchActivation(rw, node);
  if (!activation) return;
  draft->attrs.fused.activation.value = *activation;
  draft->attrs.fused.residual_after_activation = false;
  rw.Replace(node.output(), draft->AddTo(rw));
}

void AbsorbFloatResidual(Rewriter& rw, const Node& node) {
  if (!IsPlainBinary(node, "Add") || !rw.SameShape(node.input(0), node.input(1))) return;
  for (const int side : {0, 1}) {
    std::optional<Draft> draft = SoleCodedConv(rw, node.input(side), kFloat32);
    if (!draft || draft->has(kResidual)) continue;
    draft->inputs[kResidual] = node.input(1 - side);
    draft->attrs.fused.residual_after_activation = draft->has_activation();
    return rw.Replace(node.output(), draft->AddTo(rw));
  }
}

// The kernel divides the scales by the step of the codes only if there is no shift, and otherwise
// each result. So where all is constant, the shift and the limits are divided here too.
void DivideBeforehand(Rewriter& rw, const SymShape& image, Draft& draft) {
  cpu::Activation& clip = draft.attrs.fused.activation.value;
  if (!draft.has(kShift) || draft.has(kResidual)) return;
  if (draft.has_activation() && clip.kind != cpu::ActivationKind::kClip) return;
  const std::optional<Tensor> first = PerChannel(rw, draft.inputs[kImageScale], image, 1);
  std::optional<Tensor> scale = PerChannel(rw, draft.inputs[kFilterScale], image, 1);
  std::optional<Tensor> shift = PerChannel(rw, draft.inputs[kShift], image, 0);
  if (!first || !scale || !shift) return;
  const float step = draft.attrs.y.scale;
  for (int64_t c = 0; c < scale->size(); ++c) {
    float& factor = scale->MutableData<float>()[c];
    factor = first->Data<float>()[c] * factor / step;
    if (!std::isfinite(factor) || !std::isfinite(shift->MutableData<float>()[c] /= step)) return;
  }
  draft.inputs[kImageScale] = kNoValue;
  draft.inputs[kFilterScale] = rw.AddConstant(*scale);
  draft.inputs[kShift] = rw.AddConstant(*shift);
  draft.attrs.y.scale = 1;
  clip.alpha /= step;
  clip.beta /= step;
}

void AbsorbQuantizer(Rewriter& rw, const Node& node) {
  std::optional<Draft> draft = SoleCodedConv(rw, node.input(0), kFloat32);
  const std::optional<CodingAttrs> result = coding::QuantizerCoding(rw, node);
  if (!draft || !result) return;
  draft->attrs.output_dtype = rw.Type(node.output());
  draft->attrs.y = *result;
  DivideBeforehand(rw, *rw.ShapeOf(node.input(0)), *draft);
  rw.Replace(node.output(), draft->AddTo(rw));
}

void AbsorbTable(Rewriter& rw, const Node& node) {
  std::optional<Draft> draft = SoleCodedConv(rw, node.input(0), rw.Type(node.output()));
  if (!draft || draft->attrs.has_table() || draft->has(kAddend)) return;
  draft->attrs.table = node.Attrs<LookupAttrs>().table;
  rw.Replace(node.output(), draft->AddTo(rw));
}

void AbsorbAddend(Rewriter& rw, const Node& node) {
  const auto& attrs = node.Attrs<CodedBinaryAttrs>();
  if (attrs.op != cpu::CodedOp::kAdd || !rw.SameShape(node.input(0), node.input(1))) return;
  for (const int side : {0, 1}) {
    std::optional<Draft> draft = SoleCodedConv(rw, node.input(side), attrs.output_dtype);
    const ValueId addend = node.input(1 - side);
    if (!draft || draft->has(kAddend) || !kByteCodes.Contains(rw.Type(addend))) continue;
    draft->inputs[kAddend] = addend;
    draft->attrs.augend = side == 0 ? attrs.a : attrs.b;
    draft->attrs.addend = side == 0 ? attrs.b : attrs.a;
    draft->attrs.sum = attrs.y;
    return rw.Replace(node.output(), draft->AddTo(rw));
  }
}

}  // namespace

void AddRules(Registrar& registrar) {
  using enum FusionStage;
  registrar.Rule("channels-last ConvInteger", kLayout, "ConvInteger", MoveConvInteger);
  registrar.Rule("channels-last QLinearConv", kLayout, "QLinearConv", MoveQLinearConv);
  registrar.Rule("convolution of codes", kLayout, "Conv", MoveDequantizedConv);
  registrar.Rule("dynamic quantisation in either layout", kLayout, "DynamicQuantizeLinear",
                 QuantizeInEitherLayout);
  registrar.Rule("Cast into integer convolution", kLayout, "Cast", AbsorbCast);
  registrar.Rule("scale into integer convolution", kLayout, "Mul", AbsorbScaleOrShift);
  registrar.Rule("shift into integer convolution", kLayout, "Add", AbsorbScaleOrShift);
  registrar.Rule("activation into integer convolution", kAbsorb, /*root=*/"",
                 AbsorbFloatActivation);
  registrar.Rule("residual into integer convolution", kAbsorb, "Add", AbsorbFloatResidual);
  registrar.Rule("QuantizeLinear into integer convolution", kAbsorb, "QuantizeLinear",
                 AbsorbQuantizer);
  registrar.Rule("table into integer convolution", kAbsorb, "lampo:Lookup", AbsorbTable);
  registrar.Rule("coded residual into integer convolution", kAbsorb, "lampo:QuantizedBinary",
                 AbsorbAddend);
}

}  // namespace lampo::ops::coded_conv
