// The attributes of lampo:CodedLinear, a Linear whose weight stays quantised.
#pragma once

#include <cstdint>

#include "lampo/ops/linalg/linear/attrs.h"

namespace lampo::ops {

/// How codes, scales and zero points make a K by N weight.
struct WeightCoding {
  int64_t k = 0;
  int64_t n = 0;
  int64_t block_size = 0;
  int64_t packed_bits = 0;
  bool rounds_rows = false;

  void Visit(AttrVisitor& visit) {
    visit.Required("K", k, "The length of a row of X.");
    visit.Required("N", n, "The length of a row of Y.");
    visit("block_size", block_size,
          "How many codes along K share a scale, where the scales are laid out like W. With 0 "
          "there is one scale, or one for each column.");
    visit("packed_bits", packed_bits,
          "The bits of a code, if W and the zero points are packed as for MatMulNBits; else 0.");
    visit("rounds_rows", rounds_rows, "Whether each block of X may be rounded to int8.");
  }
};

struct CodedLinearAttrs {
  /// The places of the inputs that follow those of Linear.
  enum Input : uint8_t { kScales = LinearAttrs::kResidual + 1, kZeroPoints };

  LinearAttrs linear;
  WeightCoding coding;

  void Visit(AttrVisitor& visit) {
    linear.Visit(visit);
    coding.Visit(visit);
  }
};

}  // namespace lampo::ops
