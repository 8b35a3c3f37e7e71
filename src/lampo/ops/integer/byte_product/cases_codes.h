// Inputs and plain formulas for the cases of the products of 8-bit matrices.
#pragma once

#include <cmath>

#include "lampo/testing/cases.h"

namespace lampo::ops::byte_product {

/// Codes over the whole range of int8 or uint8.
inline TensorSpec AnyCodes(DataType type, const Shape& shape) {
  return type == kInt8 ? Random(type, shape, -128, 127) : Random(type, shape, 0, 255);
}

/// `least` times 1, 2 or 4. With a power of two, scaling is exact in any order.
inline TensorSpec PowerScales(const Shape& shape, double least = 1.0 / 256) {
  return Formula(kFloat32, shape, [least](Operands, const Shape& at) {
    return least * std::exp2(static_cast<double>(at.empty() ? 1 : at.back() % 3));
  });
}

/// The sum over p < depth of term(p).
template <typename Term>
double SumOver(int64_t depth, const Term& term) {
  double sum = 0;
  for (int64_t p = 0; p < depth; ++p) sum += term(p);
  return sum;
}

}  // namespace lampo::ops::byte_product
