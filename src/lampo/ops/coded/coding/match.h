// Recognises the QuantizeLinear and DequantizeLinear nodes that rules can do on 8-bit codes.
#pragma once

#include <optional>

#include "lampo/ops/coded/coding/attrs.h"
#include "lampo/passes/rewriter.h"

namespace lampo::ops::coding {

/// A scale and a zero point, which may be left out, if each is one constant and the scale is a
/// positive and normal float32.
std::optional<CodingAttrs> ConstantCoding(const Rewriter& rw, ValueId scale, ValueId zero_point);

/// The ConstantCoding of a QuantizeLinear from float32 to 8-bit integers, which divides in float32.
std::optional<CodingAttrs> QuantizerCoding(const Rewriter& rw, const Node& node);

struct Coded {
  ValueId codes = kNoValue;
  CodingAttrs coding;
};

/// The 8-bit integers of which `value` is the DequantizeLinear to float32, with a ConstantCoding.
std::optional<Coded> Dequantized(const Rewriter& rw, ValueId value);

/// The opposite: adds that DequantizeLinear.
ValueId AddDequantized(Rewriter& rw, const Coded& coded);

/// A constant that holds the zero point.
ValueId AddZeroPoint(Rewriter& rw, const Coded& coded);

}  // namespace lampo::ops::coding
