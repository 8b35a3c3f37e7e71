// Finds the three ways of writing an integer convolution, and moves each to channels-last.
#include <algorithm>

#include "lampo/ops/coded/coded_conv/rules.h"
#include "lampo/ops/coded/coding/match.h"
#include "lampo/ops/conv/layout/channels_last.h"
#include "lampo/ops/quantize/quantize_linear/attrs.h"
#include "lampo/ops/tensor/transpose/permutation.h"
#include "lampo/tensor/convert.h"

namespace lampo::ops::coded_conv {
namespace {

struct Operand {
  ValueId codes;
  ValueId scale;
  ValueId zero_point;
};

std::optional<Draft> StartDraft(const Rewriter& rw, const Node& node, const Operand& x,
                                const Operand& w) {
  const SymShape* image = rw.ShapeOf(x.codes);
  if (image == nullptr || image->size() > fused_conv::kMaxImageRank || !rw.Has("Transpose") ||
      rw.Constant(w.codes) == nullptr || !kByteCodes.Contains(rw.Type(x.codes)) ||
      !kByteCodes.Contains(rw.Type(w.codes))) {
    return std::nullopt;
  }
  Draft draft{.attrs = {.fused = {.conv = node.Attrs<ConvAttrs>()}}};
  if (w.zero_point != kNoValue) {
    const Tensor* zero = rw.Constant(w.zero_point);
    if (zero == nullptr) return std::nullopt;
    // Without them, the kernel knows the weights to be small enough for more algorithms.
    const bool all_zero =
        std::count(CodesOf(*zero), CodesOf(*zero) + zero->size(), 0) == zero->size();
    if (!all_zero) draft.inputs[kFilterZero] = w.zero_point;
  }
  draft.inputs[kImage] = x.codes;
  draft.inputs[kImageScale] = x.scale;
  draft.inputs[kImageZero] = x.zero_point;
  draft.inputs[kFilter] = w.codes;
  draft.inputs[kFilterScale] = w.scale;
  return draft;
}

void ReplaceByDraft(Rewriter& rw, const Node& node, Draft draft) {
  draft.inputs[kImage] = ToChannelsLast(rw, draft.inputs[kImage]);
  draft.attrs.output_dtype = rw.Type(node.output());
  rw.Replace(node.output(), ToChannelsFirst(rw, draft.AddTo(rw)));
}

// The inputs of the DequantizeLinear that makes `value`, if it has one float32 scale or, where
// that is allowed, one for each index along the first axis.
std::optional<Operand> DequantizedOperand(const Rewriter& rw, ValueId value, bool may_vary) {
  const Node* node = rw.Producer(value, "DequantizeLinear");
  if (node == nullptr || rw.Type(node->input(1)) != kFloat32) return std::nullopt;
  const SymShape* shape = rw.ShapeOf(node->input(0));
  const SymShape* scale = rw.ShapeOf(node->input(1));
  if (shape == nullptr || scale == nullptr) return std::nullopt;
  const auto& attrs = node->Attrs<QuantizeAttrs>();
  const bool per_channel = may_vary && attrs.block_size == 0 && scale->size() == 1 &&
                           (attrs.axis == 0 || attrs.axis == -std::ssize(*shape));
  if (ElementCount(*scale) != 1 && !per_channel) return std::nullopt;
  return Operand{node->input(0), node->input(1), node->input(2)};
}

// Quantisers write the bias as integers in the units of the sums, and adding those before the scale
// rounds as QLinearConv does. A channel whose bias is no such integer, or one larger than `most`,
// keeps it as a shift.
void SetBias(Rewriter& rw, ValueId bias, double most, Draft& draft) {
  draft.inputs[kShift] = bias;
  const Tensor* given = rw.Constant(bias);
  const Tensor* filter_scales = rw.Constant(draft.inputs[kFilterScale]);
  const std::optional<double> image_scale = rw.Scalar(draft.inputs[kImageScale]);
  if (given == nullptr || filter_scales == nullptr || !image_scale) return;
  std::vector<float> shifts = ToVector<float>(*given);
  const std::vector<float> scales = ToVector<float>(*filter_scales);
  if (scales.size() != 1 && scales.size() != shifts.size()) return;
  std::vector<int32_t> integers(shifts.size());
  for (size_t c = 0; c < shifts.size(); ++c) {
    const float unit = static_cast<float>(*image_scale) * scales[scales.size() == 1 ? 0 : c];
    const double count = std::nearbyint(double{shifts[c]} / unit);
    // A quantiser may have rounded its unit another way.
    if (std::abs(count * unit - shifts[c]) <= 0x1p-22 * std::abs(shifts[c]) &&
        std::abs(count) <= most) {
      integers[c] = static_cast<int32_t>(count);
      shifts[c] = 0;
    }
  }
  const bool is_whole = std::count(shifts.begin(), shifts.end(), 0.0f) == std::ssize(shifts);
  draft.inputs[kBias] = rw.AddConstant(Tensor::From<int32_t>(given->shape(), integers));
  draft.inputs[kShift] =
      is_whole ? kNoValue : rw.AddConstant(Tensor::From<float>(given->shape(), shifts));
}

}  // namespace

void MoveConvInteger(Rewriter& rw, const Node& node) {
  const std::optional<Draft> draft = StartDraft(rw, node, {node.input(0), kNoValue, node.input(2)},
                                                {node.input(1), kNoValue, node.input(3)});
  if (draft) ReplaceByDraft(rw, node, *draft);
}

void MoveQLinearConv(Rewriter& rw, const Node& node) {
  const auto operand = [&](int first) {
    return Operand{node.input(first), node.input(first + 1), node.input(first + 2)};
  };
  std::optional<Draft> draft = StartDraft(rw, node, operand(0), operand(3));
  const std::optional<CodingAttrs> result =
      coding::ConstantCoding(rw, node.input(6), node.input(7));
  if (!draft || !result) return;
  draft->inputs[kBias] = node.input(8);
  draft->attrs.y = *result;
  ReplaceByDraft(rw, node, *draft);
}

void MoveDequantizedConv(Rewriter& rw, const Node& node) {
  const std::optional<Operand> x = DequantizedOperand(rw, node.input(0), /*may_vary=*/false);
  const std::optional<Operand> w = DequantizedOperand(rw, node.input(1), /*may_vary=*/true);
  if (!x || !w || rw.Type(node.output()) != kFloat32) return;
  std::optional<Draft> draft = StartDraft(rw, node, *x, *w);
  if (!draft) return;
  const Tensor& filter = *rw.Constant(w->codes);
  // Floats do not wrap, so the largest sum and the bias must fit in an int32.
  const auto depth = static_cast<double>(ElementCount(filter.shape(), 1, filter.rank()));
  const double room = INT32_MAX - depth * UINT8_MAX * UINT8_MAX;
  if (room < 0) return;
  SetBias(rw, node.input(2), room, *draft);
  ReplaceByDraft(rw, node, *draft);
}

void QuantizeInEitherLayout(Rewriter& rw, const Node& node) {
  const Node* before = rw.Producer(node.input(0));
  const Node* after = rw.SoleConsumer(node.output());
  const std::optional<Shape> perm = PermutationOf(rw, before);
  if (!perm || PermutationOf(rw, after) != InversePermutation(*perm)) return;
  const ValueIds replaced = {after->output(), node.output(1), node.output(2)};
  const ValueIds outputs = rw.AddLike(node, {before->input(0)});
  for (size_t i = 0; i < replaced.size(); ++i) rw.Replace(replaced[i], outputs[i]);
}

}  // namespace lampo::ops::coded_conv
