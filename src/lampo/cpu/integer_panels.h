// The right-hand side of an integer product, rearranged into the panels that the kernel reads.
#pragma once

#include <cstdint>

#include "lampo/base/checked.h"
#include "lampo/base/storage.h"
#include "lampo/base/thread_pool.h"
#include "lampo/base/weight_store.h"

namespace lampo::cpu {

/// A matrix of uint8 or int8. Element [row, column] is data[row * row_stride + column *
/// column_stride].
struct ByteView {
  const uint8_t* data = nullptr;
  int64_t row_stride = 0;
  int64_t column_stride = 1;
  bool is_signed = false;

  /// The part that starts at [row, column].
  ByteView At(int64_t row, int64_t column) const {
    return {data + row * row_stride + column * column_stride, row_stride, column_stride, is_signed};
  }
};

// The layout is the same on every processor. A panel has kIntegerPanel columns, and each of its
// rows is one cache line: for each column, 32 bits of neighbours along the depth (four int8 or two
// int16). The depth is padded with zeros to whole rows, and the columns to an even number of
// panels, which the widest kernel reads together.
inline constexpr int64_t kIntegerPanel = 16;

inline int64_t PaddedIntegerColumns(int64_t n) { return RoundUp(n, 2 * kIntegerPanel); }

/// AMX multiplies this many rows, and bytes of depth, at a time. It reads the last panel of a
/// matrix to a multiple of that depth.
inline constexpr int64_t kAmxRows = 16;
inline constexpr int64_t kAmxDepth = 64;

/// Two neighbours along the depth are a large pair if their sum is beyond this, either way. Only
/// then can their products with two uint8 add up to more than an int16 holds.
inline constexpr int16_t kMaxPairSum = 128;

/// The number of int16 in the panels of a k by n matrix of them.
inline int64_t WordPanelsSize(int64_t k, int64_t n) {
  return CheckedMul(RoundUp(k, 2), PaddedIntegerColumns(n));
}

/// Where element [row, column] of a matrix of int16 with k rows lies in its panels.
inline int64_t WordPanelsIndex(int64_t k, int64_t row, int64_t column) {
  return (column / kIntegerPanel * RoundUp(k, 2) + row / 2 * 2) * kIntegerPanel +
         column % kIntegerPanel * 2 + row % 2;
}

/// Writes a k by n matrix as panels of int8, uint8 becoming 128 less, and the sum of each column of
/// those int8. Both are written for PaddedIntegerColumns(n).
void PackBytePanels(const ByteView& source, int64_t k, int64_t n, int8_t* panels, int32_t* sums);

/// A k by n matrix of bytes, packed for IntegerGemm. Copies share the memory.
class PackedIntegers {
 public:
  PackedIntegers() = default;
  /// Packs `source` into one block of `store`. The source is read only if the store asks for the
  /// block to be filled.
  PackedIntegers(int64_t k, int64_t n, const ByteView& source, ThreadPool& pool,
                 WeightStore& store = WeightStore::Plain());

  int64_t k() const { return k_; }
  int64_t n() const { return n_; }
  /// Whether the source was, and so whether its zero points are.
  bool is_signed() const { return is_signed_; }

  /// What PackBytePanels wrote.
  const int32_t* sums() const { return reinterpret_cast<const int32_t*>(memory_.data + kHeader); }
  const int8_t* panels() const {
    return reinterpret_cast<const int8_t*>(sums() + PaddedIntegerColumns(n_));
  }

  /// The share of the panels' rows that hold a large pair.
  float large_share() const { return *reinterpret_cast<const float*>(memory_.data); }

 private:
  static constexpr int64_t kHeader = 64;

  int64_t k_ = 0;
  int64_t n_ = 0;
  bool is_signed_ = false;
  Buffer memory_;
};

}  // namespace lampo::cpu
