// What the rules that make a lampo:IntegerLinear ask of its inputs.
#pragma once

#include "lampo/passes/rewriter.h"

namespace lampo::ops::integer_linear {

/// Whether a scale or a zero point is absent, or is proven to be one element of rank 0 or 1.
inline bool IsShared(const Rewriter& rw, ValueId value) {
  const SymShape* shape = rw.ShapeOf(value);
  return value == kNoValue || (shape != nullptr && shape->size() <= 1 && ElementCount(*shape) == 1);
}

/// Whether it is that, or a vector with an element for each column.
inline bool SuitsColumns(const Rewriter& rw, ValueId value, const SymDim& columns) {
  const SymShape* shape = rw.ShapeOf(value);
  return IsShared(rw, value) || (shape != nullptr && shape->size() == 1 && (*shape)[0] == columns);
}

/// Whether a value is a constant matrix, or codes that folding will turn into one.
inline bool IsWeightMatrix(const Rewriter& rw, ValueId value) {
  const Node* quantize = rw.Producer(value, "QuantizeLinear");
  const Tensor* weight = rw.Constant(quantize != nullptr ? quantize->input(0) : value);
  return weight != nullptr && weight->rank() == 2;
}

}  // namespace lampo::ops::integer_linear
