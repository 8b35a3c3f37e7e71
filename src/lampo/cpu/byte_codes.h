// Converts runs of floats to and from quantised bytes, on the calling thread.
#pragma once

#include <cstdint>

namespace lampo::cpu {

/// Rounds each quotient, ties to even, adds its zero point unless those are null, and saturates to
/// an integer of at most 8 `bits`, which it stores in the low bits of a byte. NaN gives the lowest.
void RoundToBytes(const float* quotients, const float* zero_points, int bits, bool is_signed,
                  uint8_t* codes, int64_t count);

/// values[i] = (codes[i] - zero_points[i]) * scales[i], for codes as above. `zero_points` may be
/// null.
void ScaleBytes(const uint8_t* codes, int bits, bool is_signed, const float* zero_points,
                const float* scales, float* values, int64_t count);

/// The type, scale and zero point that a run of 8-bit codes share.
struct ByteCoding {
  bool is_signed = false;
  float scale = 1;
  int32_t zero_point = 0;
};

/// RoundToBytes of values[i] / scale, and ScaleBytes, for codes that share their coding.
void QuantizeBytes(const float* values, const ByteCoding& coding, uint8_t* codes, int64_t count);
void DequantizeBytes(const uint8_t* codes, const ByteCoding& coding, float* values, int64_t count);

struct ValueRange {
  float low = 0;
  float high = 0;
};

/// The smallest range that holds 0 and the values. A NaN among them makes both ends NaN.
ValueRange RangeWithZero(const float* values, int64_t count);

}  // namespace lampo::cpu
