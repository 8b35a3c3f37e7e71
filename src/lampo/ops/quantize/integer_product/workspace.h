// The scratch memory of one thread that works on a quantised product.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lampo/cpu/integer_gemm.h"

namespace lampo::ops::integer_product {

/// The largest block that is multiplied at a time.
inline constexpr int64_t kRows = cpu::kIntegerGemmRows;
inline constexpr int64_t kColumns = 128;
inline constexpr int64_t kDepth = 512;

/// The size of each member is a multiple of kAlignment.
struct Workspace {
  union {
    int32_t sums[kRows * kColumns];
    float float_sums[kRows * kColumns];  // of 8-bit floats
  };
  union {
    std::byte product[cpu::kIntegerGemmScratch];
    float float_b[kDepth * kColumns];
  };
  int32_t terms[kRows * kColumns];  // of one block of the depth
  uint8_t patches[kDepth * kColumns];
};

}  // namespace lampo::ops::integer_product
