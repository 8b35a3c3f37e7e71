// MatMul of 8-bit tensors with their scales and zero points, for the kernels of many operators.
#pragma once

#include <cstdint>
#include <optional>

#include "lampo/cpu/integer_gemm.h"
#include "lampo/op/kernel.h"

namespace lampo::ops::byte_product {

/// Scales or zero points that have passed RequirePerLine.
template <typename T>
struct Parameters {
  const T* data = nullptr;  // null for scales of 1, or zero points of 0
  Shape shape;
};

/// An input that the node may leave out. Scales are float32, and zero points are bytes.
Parameters<float> ScalesOf(const RuntimeContext& rt, int index);
Parameters<uint8_t> ZeroPointsOf(const RuntimeContext& rt, int index);

/// Dense matrices of codes, with parameters for the rows of an A or for the columns of a B.
struct ByteFactor {
  const uint8_t* codes = nullptr;
  bool is_signed = false;
  Shape shape;
  Parameters<float> scales;
  Parameters<uint8_t> zero_points;
  bool transposed = false;  // only for one matrix
};

ByteFactor FactorOf(const Tensor& codes, Parameters<float> scales, Parameters<uint8_t> zero_points,
                    bool transposed = false);

/// An output that fills `y`. Codes get the coding in the input `scale` and the one after it.
cpu::IntegerOutput OutputInto(Tensor& y, const RuntimeContext& rt, int scale = 0);

/// The right factor of a kernel's products, which it packs once if that is a constant matrix.
class RightFactor {
 public:
  void Prepare(PrepareContext& ctx, int index, bool transposed = false);

  /// Writes the products densely through `output`, and takes ProductScratch from `rt`. It sets the
  /// strides and multiplies in the scales. A residual has the shape of the whole result.
  void Multiply(const ByteFactor& a, const ByteFactor& b, const cpu::IntegerOutput& output,
                RuntimeContext& rt) const;

 private:
  std::optional<cpu::PackedIntegers> packed_;
};

}  // namespace lampo::ops::byte_product
