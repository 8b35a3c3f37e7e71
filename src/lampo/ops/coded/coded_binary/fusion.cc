#include "lampo/op/registrar.h"
#include "lampo/ops/activation/fused/match.h"
#include "lampo/ops/coded/coded_binary/attrs.h"
#include "lampo/ops/coded/coding/match.h"
#include "lampo/ops/math/arithmetic/match.h"

namespace lampo::ops::coded_binary {
namespace {

std::optional<cpu::CodedOp> CodedOpOf(const Node& node) {
  if (IsPlainBinary(node, "Add")) return cpu::CodedOp::kAdd;
  if (IsPlainBinary(node, "Sub")) return cpu::CodedOp::kSub;
  if (IsPlainBinary(node, "Mul")) return cpu::CodedOp::kMul;
  return std::nullopt;
}

void FuseCodedBinary(Rewriter& rw, const Node& node) {
  const std::optional<CodingAttrs> result = coding::QuantizerCoding(rw, node);
  const Node* binary = rw.SoleProducer(node.input(0));
  if (!result || binary == nullptr) return;
  EncodingAttrs encoding{*result};
  const std::optional<cpu::Activation> clip = MatchActivation(rw, *binary);
  if (clip && clip->kind == cpu::ActivationKind::kClip) {
    encoding = {*result, clip->alpha, clip->beta};
    binary = rw.SoleProducer(binary->input(0));
  }
  const std::optional<cpu::CodedOp> op = binary != nullptr ? CodedOpOf(*binary) : std::nullopt;
  if (!op) return;
  const std::optional<coding::Coded> first = coding::Dequantized(rw, binary->input(0));
  const std::optional<coding::Coded> second = coding::Dequantized(rw, binary->input(1));
  if (!first && !second) return;
  const coding::Coded a = first.value_or(coding::Coded{binary->input(0)});
  const coding::Coded b = second.value_or(coding::Coded{binary->input(1)});
  const CodedBinaryAttrs attrs{*op, a.coding, b.coding, encoding, rw.Type(node.output())};
  rw.Replace(node.output(), rw.Add("lampo:QuantizedBinary", {a.codes, b.codes}, attrs));
}

}  // namespace

void AddRules(Registrar& registrar) {
  registrar.Rule("arithmetic on codes", FusionStage::kAbsorb, "QuantizeLinear", FuseCodedBinary);
}

}  // namespace lampo::ops::coded_binary
