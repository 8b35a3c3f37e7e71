// The attributes of com.microsoft:MatMulNBits.
#pragma once

#include <cstdint>

#include "lampo/op/attr_visitor.h"
#include "lampo/ops/weight_only/coded_linear/operands.h"

namespace lampo::ops::matmul_nbits {

enum Input : uint8_t { kA, kB, kScales, kZeroPoints, kGroups, kBias };

struct MatMulNBitsAttrs {
  int64_t k = 0;
  int64_t n = 0;
  int64_t block_size = 0;
  int64_t bits = 4;
  int64_t accuracy_level = 0;
  int64_t weight_prepacked = 0;

  void Visit(AttrVisitor& visit) {
    visit.Required("K", k, "The length of a row of A.");
    visit.Required("N", n, "The length of a row of Y.");
    visit.Required("block_size", block_size,
                   "How many codes along K share a scale: a power of two, at least 16.");
    visit("bits", bits, "The width of a code: 2, 4 or 8.");
    visit("accuracy_level", accuracy_level,
          "From 0 to 3, the product has the accuracy of float32. At 4, each block of A may be "
          "rounded to int8.");
    visit("weight_prepacked", weight_prepacked, "Must be 0; the others are layouts for GPUs.");
  }

  coded_linear::CodedOperands Operands() const {
    return {.attrs = {.coding = {k, n, block_size, bits, accuracy_level == 4}},
            .bias = kBias,
            .residual = coded_linear::CodedOperands::kAbsent,
            .scales = kScales,
            .zero_points = kZeroPoints,
            .groups = kGroups};
  }
};

}  // namespace lampo::ops::matmul_nbits
