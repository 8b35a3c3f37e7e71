// The general product behind the quantised convolutions, and the products of 8-bit floats.
#pragma once

#include <cstdint>

#include "lampo/op/kernel.h"
#include "lampo/ops/conv/window/window.h"
#include "lampo/ops/quantize/integer_product/inputs.h"

namespace lampo::ops::integer_product {

/// A number for each row or each column, from `first` on in a tensor; zeros without one.
struct PerLine {
  const Tensor* tensor = nullptr;
  int64_t first = 0;
  bool varies = false;  // if not, one element serves all lines
};

/// A dense matrix of 8-bit codes, from `first` on in a tensor.
struct QuantizedMatrix {
  const Tensor* codes = nullptr;
  int64_t first = 0;
  PerLine scale;
  PerLine zero_point;
};

/// The parameters of A and the bias go by rows, those of B by columns.
struct Factors {
  QuantizedMatrix a;
  QuantizedMatrix b;
  PerLine bias;
};

struct ProductSize {
  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
  /// When set, each B is an image with one zero point, and stands for the matrix of its patches.
  const Window* window = nullptr;
};

/// Fills output 0 with m by n products, one after another, asking `factors` for those of each. They
/// are quantised again if `result` has a scale. Takes a Workspace for each thread as scratch.
void MultiplyAll(RuntimeContext& rt, const ProductSize& size, const QuantizedInput& result,
                 FunctionRef<Factors(int64_t product)> factors);

}  // namespace lampo::ops::integer_product
