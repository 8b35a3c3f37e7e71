// Between a DequantizeLinear and a QuantizeLinear, nodes that only move elements move the codes.
// That brings the two together, for the rule that makes a table of them or drops them.
#include <algorithm>
#include <array>

#include "lampo/op/registrar.h"
#include "lampo/ops/coded/coding/match.h"
#include "lampo/ops/image/resize/attrs.h"
#include "lampo/ops/index/pad/attrs.h"

namespace lampo::ops::coding {
namespace {

constexpr int kLongestChain = 6;

// Whether each element of the outputs is one of input 0, or zero in the case of Pad.
bool OnlyMoves(const Rewriter& rw, const Node& node) {
  if (node.Is("Resize") || node.Is("Upsample")) {
    const auto& attrs = node.Attrs<ResizeAttrs>();
    return attrs.mode == ResizeAttrs::Mode::kNearest && !attrs.crops();
  }
  if (node.Is("Pad")) {
    return node.op->version() >= 11 && (node.input(2) == kNoValue || rw.Scalar(node.input(2)) == 0);
  }
  constexpr std::array kKeys = {"DepthToSpace", "Expand",       "Flatten",   "Gather",
                                "Reshape",      "Slice",        "Split",     "Squeeze",
                                "Tile",         "SpaceToDepth", "Transpose", "Unsqueeze"};
  return std::any_of(kKeys.begin(), kKeys.end(), [&](const char* key) { return node.Is(key); });
}

// The codes of `value`, which this adds the nodes for, if it is moved from a DequantizeLinear.
std::optional<Coded> MovedCodes(Rewriter& rw, ValueId value, int steps = kLongestChain) {
  const Node* node = rw.Producer(value);
  if (node == nullptr || steps == 0 || !OnlyMoves(rw, *node)) return Dequantized(rw, value);
  std::optional<Coded> coded = MovedCodes(rw, node->input(0), steps - 1);
  if (!coded || !node->op->schema()->InputAt(0).types.Contains(rw.Type(coded->codes))) {
    return std::nullopt;
  }
  ValueIds inputs = node->inputs;
  inputs[0] = coded->codes;
  if (node->Is("Pad")) {
    inputs.resize(4, kNoValue);
    inputs[2] = AddZeroPoint(rw, *coded);
    coded->codes = rw.Add("Pad", inputs, node->Attrs<PadAttrs>());
  } else {
    const auto place = std::find(node->outputs.begin(), node->outputs.end(), value);
    coded->codes = rw.AddLike(*node, inputs)[place - node->outputs.begin()];
  }
  return coded;
}

ValueId QuantizedLike(Rewriter& rw, const Node& quantizer, ValueId value) {
  ValueIds inputs = quantizer.inputs;
  inputs[0] = value;
  return rw.AddLike(quantizer, inputs)[0];
}

void MoveCodes(Rewriter& rw, const Node& node) {
  if (!QuantizerCoding(rw, node) || Dequantized(rw, node.input(0))) return;
  const std::optional<Coded> coded = MovedCodes(rw, node.input(0));
  if (coded) rw.Replace(node.output(), QuantizedLike(rw, node, AddDequantized(rw, *coded)));
}

// The parts may differ in their scales, so each is quantised by itself.
void JoinCodes(Rewriter& rw, const Node& node) {
  const Node* concat = rw.SoleProducer(node.input(0), "Concat");
  if (concat == nullptr || !QuantizerCoding(rw, node)) return;
  ValueIds parts = concat->inputs;
  const auto is_coded = [&](ValueId part) { return MovedCodes(rw, part).has_value(); };
  if (std::none_of(parts.begin(), parts.end(), is_coded)) return;
  for (ValueId& part : parts) part = QuantizedLike(rw, node, part);
  rw.Replace(node.output(), rw.AddLike(*concat, parts)[0]);
}

}  // namespace

void AddRules(Registrar& registrar) {
  registrar.Rule("move codes", FusionStage::kCompose, "QuantizeLinear", MoveCodes);
  registrar.Rule("concatenate codes", FusionStage::kCompose, "QuantizeLinear", JoinCodes);
}

}  // namespace lampo::ops::coding
