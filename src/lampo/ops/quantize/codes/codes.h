// Moves runs of quantised elements from and to floats.
#pragma once

#include <cstddef>
#include <cstdint>

#include "lampo/base/thread_pool.h"
#include "lampo/cpu/byte_codes.h"
#include "lampo/op/kernel.h"
#include "lampo/tensor/narrow_float.h"

namespace lampo::ops::codes {

/// The values of `count` aligned elements of any real type.
void Load(DataType type, const std::byte* from, float* to, int64_t count);

/// The values of an input, in scratch memory unless it is float32; null if the node leaves it out.
const float* WidenedInput(RuntimeContext& rt, int index);

/// The values of elements less their zero points, unless those are null, times their scales.
void LoadScaled(DataType type, const std::byte* from, const float* zero_points, const float* scales,
                float* to, int64_t count);

/// Stores quotients, which it may overwrite, plus their zero points unless those are null. For an
/// integer type, of at most 16 bits, a quotient is first rounded with ties to even, the sum
/// saturates, and NaN gives the lowest value. `overflow` is for the float types.
void Store(float* quotients, const float* zero_points, DataType type, std::byte* to, int64_t count,
           Overflow overflow = Overflow::kSaturate);

/// cpu::QuantizeBytes and cpu::DequantizeBytes, on the threads of `pool`.
void QuantizeAll(const float* values, const cpu::ByteCoding& coding, std::byte* codes,
                 int64_t count, ThreadPool& pool);
void DequantizeAll(const std::byte* codes, const cpu::ByteCoding& coding, float* values,
                   int64_t count, ThreadPool& pool);

/// Quantises to uint8 as DynamicQuantizeLinear does, and returns the coding that it chose.
cpu::ByteCoding QuantizeDynamically(const float* values, std::byte* codes, int64_t count,
                                    ThreadPool& pool);

}  // namespace lampo::ops::codes
