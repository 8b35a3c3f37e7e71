// A weight of small integer codes with a scale for each block of depths, as a model stores it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "lampo/cpu/matrix_task.h"

namespace lampo::cpu {

/// A matrix of integer codes, read as unsigned: a signed code counts from its smallest value.
struct CodeMatrix {
  const uint8_t* data = nullptr;
  int bits = 8;  // 2, 4 or 8
  /// `bits` if codes share bytes, the first in the lowest bits; else 8.
  int stored_bits = 8;
  bool is_signed = false;
  int64_t row_stride = 0;  // in codes
  int64_t column_stride = 0;

  /// What makes a code unsigned.
  uint32_t offset() const { return is_signed ? 1U << (bits - 1) : 0; }

  uint32_t At(int64_t row, int64_t column) const {
    const auto bit = static_cast<uint64_t>(row * row_stride + column * column_stride) * stored_bits;
    return ((data[bit / 8] >> (bit % 8)) & ((1U << bits) - 1)) ^ offset();
  }
};

/// A matrix of floats at any alignment.
struct FloatMatrix {
  const std::byte* data = nullptr;
  int64_t row_stride = 0;  // in floats
  int64_t column_stride = 0;

  float At(int64_t row, int64_t column) const {
    float value = 0;
    std::memcpy(&value, data + (row * row_stride + column * column_stride) * 4, sizeof(value));
    return value;
  }
};

enum class ZeroStorage : uint8_t { kUniform, kCodes, kFloats };

/// Element [p, j] of this k by n weight is (codes[p, j] - zero point[g, j]) * scales[g, j], where g
/// is groups[p], or else p / block.
struct CodedWeight {
  int64_t k = 0;
  int64_t n = 0;
  int64_t block = 1;
  CodeMatrix codes;
  FloatMatrix scales;
  ZeroStorage zero_points = ZeroStorage::kUniform;  // which of the next three holds them
  int32_t uniform_zero = 0;                         // as an unsigned code
  CodeMatrix zero_codes;
  FloatMatrix zero_floats;
  const int32_t* groups = nullptr;  // optional

  float ZeroPoint(int64_t group, int64_t column) const {
    if (zero_points == ZeroStorage::kFloats) return zero_floats.At(group, column);
    if (zero_points == ZeroStorage::kCodes) return static_cast<float>(zero_codes.At(group, column));
    return static_cast<float>(uniform_zero);
  }
};

/// Writes a part of the weight as row-major panels of `width` columns, one after another. The last
/// is padded with zeros.
void DecodePanels(const CodedWeight& weight, Extent depth, Extent columns, int64_t width,
                  float* panels);

}  // namespace lampo::cpu
