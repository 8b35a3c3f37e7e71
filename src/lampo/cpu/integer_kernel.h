// The innermost integer kernels: rows of A times panels of B, summed exactly in registers.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lampo/cpu/integer_panels.h"

namespace lampo::cpu {

/// How the factors are multiplied. A group is 32 bits of neighbours along the depth.
enum class IntegerMethod {
  kDot,       // groups of four bytes, by a dot-product instruction
  kAmx,       // likewise by x86's tile unit; see MultiplyByAmx
  kPairs,     // likewise by x86's vpmaddubsw, with each large pair of B taken apart first
  kSplit,     // likewise, widened in registers: for so few rows that B is read only once
  kWiden,     // A in groups of two int16; B in groups of four bytes, widened first
  kAllWords,  // both in groups of two int16
};

/// The quickest method on this processor for `rows` of bytes, given PackedIntegers::large_share.
IntegerMethod ChooseIntegerMethod(int64_t rows, float large_share);

/// Whether the kernels take the bytes of A as int8, as Arm's instruction does, or as uint8.
bool KernelTakesSignedRows();

/// Copies m by k bytes as the kernels take them, which may make them 128 more or less: as int16 if
/// `widen`, and padded with zeros to a multiple of four. Adds the sum of each new row to `sums`,
/// unless that is null.
void PrepareIntegerRows(const ByteView& a, int64_t m, int64_t k, bool widen, std::byte* rows,
                        int64_t row_bytes, int32_t* sums);

/// kPairs and kWiden take up to this many groups of A, so that the part of B in use fills half of
/// the level-1 cache.
inline constexpr int64_t kMaxIntegerGroups = 256;
/// kWiden takes up to this many rows.
inline constexpr int64_t kMaxIntegerRows = 144;

/// The room in which they rewrite it, in int32.
inline constexpr int64_t kIntegerTileBuffer = 2 * kMaxIntegerGroups * 2 * kIntegerPanel;

/// sums = A * B, or sums += A * B, written for PaddedIntegerColumns(columns) at most.
struct IntegerBlock {
  IntegerMethod method = IntegerMethod::kAllWords;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t groups = 0;  // in a row of A
  const std::byte* a = nullptr;
  int64_t a_row_bytes = 0;
  const int32_t* b = nullptr;
  int64_t b_panel_stride = 0;
  int32_t* sums = nullptr;
  int64_t sums_stride = 0;
  bool add = false;
  int32_t* buffer = nullptr;  // kIntegerTileBuffer, aligned to kAlignment
};

void MultiplyIntegerBlock(const IntegerBlock& block);

/// sums[j] += x * xs[j] + y * ys[j], wrapping, for j below `count` rounded up to whole vectors.
void AddMultiples(int32_t x, const int32_t* xs, int32_t y, const int32_t* ys, int64_t count,
                  int32_t* sums);

}  // namespace lampo::cpu
