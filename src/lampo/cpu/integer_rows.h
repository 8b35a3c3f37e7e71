// Turns rows of floats into signed bytes with a scale for each block, for a NibbleMatrix.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lampo/cpu/nibble_matrix.h"
#include "lampo/cpu/scratch_nibbles.h"

namespace lampo::cpu {

/// An element is `scale * byte`, or with three pieces `scale * (65536 * first + 256 * second +
/// third)`. The sums let a product take its zero points out once for each block.
struct RowBlock {
  float scale;
  int32_t sum;       // of the bytes, or of 256 * first + second
  int32_t last_sum;  // of the third pieces
};

/// A view of scratch memory. Each piece of each row has `depth` bytes. Of every kWordDepth, the
/// even depths come first, as do the low halves of a word's bytes.
struct IntegerRows {
  /// `memory` has IntegerRowBytes for each of `rows`.
  IntegerRows(const NibbleLayout& layout, RowPrecision precision, int64_t rows, std::byte* memory)
      : pieces(precision == RowPrecision::kBytes ? 1 : 3),
        depth(layout.padded_depth()),
        blocks_per_row(layout.blocks()),
        bytes(reinterpret_cast<uint8_t*>(memory)),
        blocks(reinterpret_cast<RowBlock*>(memory + rows * pieces * depth)) {}

  uint8_t* BytesOf(int64_t row) const { return bytes + row * pieces * depth; }
  RowBlock* BlocksOf(int64_t row) const { return blocks + row * blocks_per_row; }

  int64_t pieces;
  int64_t depth;
  int64_t blocks_per_row;
  uint8_t* bytes;
  RowBlock* blocks;
};

/// Writes one row. One piece is the nearest multiple of 1/127 of the block's largest magnitude, and
/// three are within 2^-23 of that magnitude. Returns false if the row must stay in floats: if it
/// is not finite, if a block's scale is extreme, or if three pieces would leave half of a block's
/// nonzero elements with fewer than ten bits.
bool WriteIntegerRow(const float* a, const NibbleLayout& layout, const IntegerRows& rows,
                     int64_t row);

}  // namespace lampo::cpu
