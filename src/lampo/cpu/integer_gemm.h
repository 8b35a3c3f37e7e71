// Exact products of 8-bit matrices with a fused output stage, and of 16-bit ones for Winograd.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lampo/base/function_ref.h"
#include "lampo/base/thread_pool.h"
#include "lampo/cpu/integer_output.h"
#include "lampo/cpu/integer_panels.h"
#include "lampo/cpu/matrix_task.h"
#include "lampo/cpu/scratch_integer.h"

namespace lampo::cpu {

/// The rows that are multiplied in one pass over B. A caller that gathers its own rows of A does
/// best with up to this many at a time, and with no fewer than about 48.
inline constexpr int64_t kIntegerGemmRows = 144;

/// The kernel on this processor rounds the number of rows up to a multiple of this.
int64_t IntegerStripRows();

/// Zero points, of the same type as the elements of their matrix.
struct ZeroPoints {
  const uint8_t* data = nullptr;  // null for zeros
  bool varies = false;            // one for each row of A or column of B, else one for all
};

/// output = (A - a_zero) * (B - b_zero), where A is m by k and B is k by n. Any size may be 0.
/// Nothing saturates; the sums wrap at 32 bits.
struct IntegerGemmArgs {
  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
  ByteView a;  // quickest with a column stride of 1
  ZeroPoints a_zero;
  ByteView b;
  const PackedIntegers* packed_b = nullptr;  // used instead of `b` when set
  ZeroPoints b_zero;
  IntegerOutput output;
};

/// Computes one product. `scratch` holds kIntegerGemmScratch for each thread, aligned to
/// kAlignment.
void IntegerGemm(const IntegerGemmArgs& args, ThreadPool& pool, std::byte* scratch);

/// Computes `count` products of one shape. Several threads call `product` at once.
void BatchedIntegerGemm(int64_t count, FunctionRef<IntegerGemmArgs(int64_t index)> product,
                        ThreadPool& pool, std::byte* scratch);

/// Computes some rows and columns of a product on the calling thread, with one thread's scratch.
/// The columns begin at a multiple of 2 * kIntegerPanel.
void IntegerGemmPart(const IntegerGemmArgs& args, Extent rows, Extent columns, std::byte* scratch);

/// sums = A * B for int16 factors other than -32768, on the calling thread, wrapping at 32 bits. A
/// is m by k, with k even. B is k by n, laid out by WordPanelsIndex and aligned to kAlignment. The
/// rows of `sums` need room for PaddedIntegerColumns(n). Strides count elements.
void MultiplyWords(int64_t m, int64_t n, int64_t k, const int16_t* a, int64_t a_stride,
                   const int16_t* b_panels, int32_t* sums, int64_t sums_stride);

}  // namespace lampo::cpu
