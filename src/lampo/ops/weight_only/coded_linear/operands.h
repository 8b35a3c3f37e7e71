// Where a product by a quantised weight has its inputs, and the checks and scratch that it needs.
#pragma once

#include "lampo/ops/linalg/linear/coded_attrs.h"
#include "lampo/symbolic/sym_dim.h"

namespace lampo {
class ShapesContext;
}

namespace lampo::ops::coded_linear {

/// The rows are input 0, and the codes input 1.
struct CodedOperands {
  /// The place of an input that the operator does not have.
  static constexpr int kAbsent = 63;

  CodedLinearAttrs attrs;
  int bias = LinearAttrs::kBias;
  int residual = LinearAttrs::kResidual;
  int scales = CodedLinearAttrs::kScales;
  int zero_points = CodedLinearAttrs::kZeroPoints;
  int groups = kAbsent;
};

/// The shape function. It checks the weight before it asks for any other shape.
void InferCodedProduct(ShapesContext& ctx, const CodedOperands& operands);

SymDim CodedProductScratch(ShapesContext& ctx, const CodedOperands& operands);

}  // namespace lampo::ops::coded_linear
