// The two ends of a QLinear operator that is rewritten as DequantizeLinear, a standard operator and
// QuantizeLinear. In that form, the rules for quantised graphs serve both ways of writing them.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "lampo/passes/rewriter.h"

namespace lampo::ops::coded_operand {

/// Whether the node's shapes are settled, the build has `key`, and the inputs `scales` are
/// constant, with the zero point after each.
inline bool CanLower(const Rewriter& rw, const Node& node, std::string_view key,
                     std::initializer_list<int> scales) {
  if (node.deferred || rw.Type(node.output()) == kUndefined) return false;
  if (!rw.Has(key) || !rw.Has("DequantizeLinear") || !rw.Has("QuantizeLinear")) return false;
  return std::all_of(scales.begin(), scales.end(), [&](int scale) {
    const ValueId zero_point = node.input(scale + 1);
    return rw.Constant(node.input(scale)) != nullptr &&
           (zero_point == kNoValue || rw.Constant(zero_point) != nullptr);
  });
}

/// Adds `key` on `x`, with the node's input `scale` and the zero point after it, or else 0.
inline ValueId AddCoded(Rewriter& rw, std::string_view key, ValueId x, const Node& node,
                        int scale) {
  ValueId zero_point = node.input(scale + 1);
  if (zero_point == kNoValue)
    zero_point = rw.AddConstant(Tensor::Zeros(rw.Type(node.output()), {}));
  return rw.Add(key, {x, node.input(scale), zero_point});
}

inline ValueId AddDequantize(Rewriter& rw, ValueId x, const Node& node, int scale) {
  return AddCoded(rw, "DequantizeLinear", x, node, scale);
}

/// The values of the node's input `index`, whose scale and zero point follow it.
inline ValueId DequantizedInput(Rewriter& rw, const Node& node, int index) {
  return AddDequantize(rw, node.input(index), node, index + 1);
}

inline ValueId AddQuantize(Rewriter& rw, ValueId values, const Node& node, int scale) {
  return AddCoded(rw, "QuantizeLinear", values, node, scale);
}

}  // namespace lampo::ops::coded_operand
