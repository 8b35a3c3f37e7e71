// Recognises a weight that is a DequantizeLinear of constants.
#pragma once

#include <optional>

#include "lampo/ops/quantize/quantize_linear/attrs.h"
#include "lampo/ops/tensor/transpose/attrs.h"
#include "lampo/passes/rewriter.h"

namespace lampo::ops {

struct CodedConstant {
  ValueId codes = kNoValue;
  ValueId scales = kNoValue;
  ValueId zero_points = kNoValue;  // optional
  /// The axis of the codes along which the scales differ, unless there is one scale.
  std::optional<int> axis;
  int64_t block_size = 0;  // 0 if the scales are a vector, or one
  /// Whether the weight is the transpose of the codes, which are then a matrix.
  bool transposed = false;
};

namespace coded_constant {

inline bool IsSummedAsFloat32(DataType type) {
  return type == kFloat32 || type == kFloat16 || type == kBFloat16;
}

inline bool SwapsTwoAxes(const Rewriter& rw, const Node* node) {
  if (node == nullptr || !node->Is("Transpose")) return false;
  const SymShape* shape = rw.ShapeOf(node->input(0));
  const std::vector<int64_t>& perm = node->Attrs<TransposeAttrs>().perm;
  return shape != nullptr && shape->size() == 2 && (perm.empty() || NormalizeAxis(perm[0], 2) == 1);
}

}  // namespace coded_constant

/// Matches integer codes of 2, 4 or 8 bits, through Transposes of a matrix and one Cast between
/// floats. Two Casts would be there to round.
inline std::optional<CodedConstant> MatchCodedConstant(const Rewriter& rw, ValueId weight) {
  using coded_constant::IsSummedAsFloat32;
  using coded_constant::SwapsTwoAxes;
  constexpr int kMostSteps = 4;
  CodedConstant found;
  const Node* node = nullptr;
  bool cast = false;
  for (int step = 0;; ++step, weight = node->input(0)) {
    node = rw.Producer(weight);
    if (node == nullptr || node->deferred || !IsSummedAsFloat32(rw.Type(weight)))
      return std::nullopt;
    if (node->Is("DequantizeLinear")) break;
    if (step == kMostSteps || !(node->Is("Cast") ? !cast : SwapsTwoAxes(rw, node)))
      return std::nullopt;
    cast |= node->Is("Cast");
    found.transposed ^= node->Is("Transpose");
  }
  found.codes = node->input(0);
  found.scales = node->input(1);
  found.zero_points = node->input(2);
  constexpr TypeSet kCodes = kInt8 | kUint8 | kInt4 | kUint4 | kInt2 | kUint2;
  const Tensor* codes = rw.Constant(found.codes);
  const Tensor* scales = rw.Constant(found.scales);
  if (codes == nullptr || !kCodes.Contains(codes->dtype()) || scales == nullptr ||
      !IsSummedAsFloat32(scales->dtype()) ||
      (found.zero_points != kNoValue && rw.Constant(found.zero_points) == nullptr)) {
    return std::nullopt;
  }
  if (scales->size() != 1) {
    const auto& attrs = node->Attrs<QuantizeAttrs>();
    found.axis = NormalizeAxis(attrs.axis, codes->rank());
    found.block_size = attrs.block_size;
  }
  return found;
}

}  // namespace lampo::ops
