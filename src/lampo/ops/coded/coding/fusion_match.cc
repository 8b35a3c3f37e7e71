#include "lampo/ops/coded/coding/match.h"
#include "lampo/ops/quantize/quantize_linear/attrs.h"
#include "lampo/tensor/convert.h"

namespace lampo::ops::coding {

std::optional<CodingAttrs> ConstantCoding(const Rewriter& rw, ValueId scale, ValueId zero_point) {
  const std::optional<double> step = rw.Scalar(scale);
  const std::optional<double> zero = zero_point == kNoValue ? 0 : rw.Scalar(zero_point);
  if (!step || !zero || rw.Type(scale) != kFloat32) return std::nullopt;
  const CodingAttrs coding{static_cast<float>(*step), static_cast<int64_t>(*zero)};
  // The largest code must stand for a finite number too.
  const bool usable =
      coding.scale > 0 && std::isnormal(coding.scale) && std::isfinite(coding.scale * UINT8_MAX);
  return usable ? std::optional(coding) : std::nullopt;
}

std::optional<CodingAttrs> QuantizerCoding(const Rewriter& rw, const Node& node) {
  const DataType precision = node.Attrs<QuantizeAttrs>().precision;
  if (rw.Type(node.input(0)) != kFloat32 || !kByteCodes.Contains(rw.Type(node.output())) ||
      (precision != kUndefined && precision != kFloat32)) {
    return std::nullopt;
  }
  return ConstantCoding(rw, node.input(1), node.input(2));
}

std::optional<Coded> Dequantized(const Rewriter& rw, ValueId value) {
  const Node* node = rw.Producer(value, "DequantizeLinear");
  if (node == nullptr || rw.Type(value) != kFloat32 ||
      !kByteCodes.Contains(rw.Type(node->input(0)))) {
    return std::nullopt;
  }
  const std::optional<CodingAttrs> coding = ConstantCoding(rw, node->input(1), node->input(2));
  if (!coding) return std::nullopt;
  return Coded{node->input(0), *coding};
}

ValueId AddZeroPoint(Rewriter& rw, const Coded& coded) {
  return rw.AddConstant(Convert(Tensor::Scalar(coded.coding.zero_point), rw.Type(coded.codes)));
}

ValueId AddDequantized(Rewriter& rw, const Coded& coded) {
  return rw.Add(
      "DequantizeLinear",
      {coded.codes, rw.AddConstant(Tensor::Scalar(coded.coding.scale)), AddZeroPoint(rw, coded)});
}

}  // namespace lampo::ops::coding
