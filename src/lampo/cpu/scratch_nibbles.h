// The limits and the scratch memory of products by coded weights, known without linking them.
#pragma once

#include <cstdint>

namespace lampo::cpu {

inline constexpr int64_t kMinNibbleBlock = 16;

/// Whether `k` depths in blocks of `block` can be packed as a NibbleMatrix.
constexpr bool CanPackBlocks(int64_t k, int64_t block) {
  return block >= k || block % kMinNibbleBlock == 0;
}

/// How exactly the rows of A enter a product by a NibbleMatrix.
enum class RowPrecision : uint8_t {
  kFull,   // as floats, or as 24-bit integers with a scale for each block
  kBytes,  // they may be rounded to int8, with a scale for each block
};

/// Up to this many rows, multiplying three bytes of each is quicker than decoding the weight.
inline constexpr int64_t kMaxSplitRows = 12;

/// The bytes of scratch memory for one row of depth `k` as integers. With kFull, at most
/// kMaxSplitRows rows need it.
constexpr int64_t IntegerRowBytes(int64_t k, RowPrecision precision) {
  // One or three bytes for each depth, and less than one more for the scales and sums.
  return (k / 32 + 1) * 32 * (precision == RowPrecision::kBytes ? 2 : 4);
}

}  // namespace lampo::cpu
