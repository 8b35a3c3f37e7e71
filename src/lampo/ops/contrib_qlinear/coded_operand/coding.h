// Moves runs of 8-bit codes that share one scale and zero point from and to floats.
#pragma once

#include "lampo/op/kernel.h"

namespace lampo::ops::coded_operand {

/// Rounds as DequantizeLinear and QuantizeLinear do, so that a lowered node gives the same codes.
class Coding {
 public:
  /// From the node's inputs, of which the zero point may be absent.
  Coding(const RuntimeContext& rt, DataType type, int scale, int zero_point);
  /// For a node that has output 0 in the type of its codes, and each zero point after its scale.
  Coding(RuntimeContext& rt, int scale) : Coding(rt, rt.Output(0).dtype(), scale, scale + 1) {}

  float scale() const { return scale_; }
  int zero_point() const { return static_cast<int>(zero_point_); }

  void Decode(const void* from, float* values, int64_t count) const;
  /// Overwrites the values.
  void Encode(float* values, void* to, int64_t count) const;

 private:
  DataType type_;
  float scale_;
  float zero_point_;
};

}  // namespace lampo::ops::coded_operand
