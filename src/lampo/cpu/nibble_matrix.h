// A coded weight rearranged into the stream of 4-bit codes that its kernels read.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lampo/base/checked.h"
#include "lampo/base/storage.h"
#include "lampo/base/thread_pool.h"
#include "lampo/base/weight_store.h"
#include "lampo/cpu/coded_weight.h"
#include "lampo/cpu/scratch_nibbles.h"

namespace lampo::cpu {

/// A 32-bit word holds the codes of this many consecutive depths, the first in the lowest bits.
inline constexpr int64_t kWordDepth = 8;

/// The sums of a longer block could overflow 32 bits.
inline constexpr int64_t kMaxNibbleBlock = 256;

/// A panel is this many vectors wide.
inline constexpr int kNibbleVectors = 2;

/// The weight is cut into panels of `width` columns. Each column has a 32-bit lane, so no sum runs
/// across lanes. A panel is one stream of blocks, and a block is
///
///   a row of scales;
///   a row of zero points, as bytes or floats, unless they are uniform;
///   for each kWordDepth depths, a row of words for each plane.
///
/// Codes of 8 bits are two planes, their low and their high halves; the others are one. The last
/// block ends with the step that holds the last depth.
struct NibbleLayout {
  int64_t k = 0;
  int64_t n = 0;
  int64_t width = 0;
  int64_t block = 0;  // a power of two, from kMinNibbleBlock to kMaxNibbleBlock
  int64_t planes = 1;
  ZeroStorage zero_points = ZeroStorage::kUniform;
  int32_t uniform_zero = 0;

  /// The depths that are summed in 16 bits. Sixteen products of a nibble and an int8 fit, and each
  /// half of a lane takes every other pair.
  int64_t step() const { return block < 32 ? block : 32; }
  int64_t padded_depth() const { return RoundUp(k, step()); }
  int64_t blocks() const { return DivideRoundUp(k, block); }
  int64_t row_bytes() const { return 4 * width; }
  int64_t header_bytes() const {
    if (zero_points == ZeroStorage::kUniform) return row_bytes();
    return row_bytes() + (zero_points == ZeroStorage::kCodes ? RoundUp(width, 4) : row_bytes());
  }
  int64_t code_bytes(int64_t depth) const { return depth / kWordDepth * planes * row_bytes(); }
  int64_t block_bytes() const { return header_bytes() + code_bytes(block); }
  int64_t panel_bytes() const { return blocks() * header_bytes() + code_bytes(padded_depth()); }
};

/// A weight packed under the current instruction set. Copies share the memory.
class NibbleMatrix {
 public:
  /// Whether the weight is not empty, lists no groups, and has blocks that CanPackBlocks.
  static bool CanPack(const CodedWeight& weight);

  /// Packs such a weight into one block of `store`. Its arrays are read only if the store asks for
  /// the block to be filled.
  NibbleMatrix(const CodedWeight& weight, ThreadPool& pool,
               WeightStore& store = WeightStore::Plain());

  const NibbleLayout& layout() const { return layout_; }
  const std::byte* panel(int64_t index) const { return memory_.data + index * panel_bytes_; }

 private:
  NibbleLayout layout_;
  int64_t panel_bytes_;
  Buffer memory_;
};

}  // namespace lampo::cpu
