// The attributes of onnxruntime's QGemm, and the places of its inputs.
#pragma once

#include "lampo/op/attr_visitor.h"

namespace lampo::ops {

struct QuantizedGemmAttrs {
  float alpha = 1.0f;
  bool transpose_a = false;
  bool transpose_b = false;

  void Visit(AttrVisitor& visit) {
    visit("alpha", alpha, "Scales the sums, C included.");
    visit("transA", transpose_a, "Whether A is transposed first.");
    visit("transB", transpose_b, "Whether B is transposed first.");
  }
};

namespace quantized_gemm {

inline constexpr std::string_view kKey = "com.microsoft:QGemm";

enum Input : uint8_t { kA, kAScale, kAZeroPoint, kB, kBScale, kBZeroPoint, kC, kYScale };

}  // namespace quantized_gemm
}  // namespace lampo::ops
