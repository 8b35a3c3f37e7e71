// How the bytes of a quantised tensor stand for numbers.
#pragma once

#include <cstdint>
#include <limits>

namespace lampo::cpu {

/// A code is a uint8 or an int8, and stands for (code - zero_point) * scale.
struct Coding {
  float scale = 1;
  int32_t zero_point = 0;
  bool is_signed = false;

  int32_t lowest() const { return is_signed ? INT8_MIN : 0; }
  int32_t highest() const { return is_signed ? INT8_MAX : UINT8_MAX; }
  /// Flipping these bits of a code gives the uint8 that is `-lowest()` larger.
  uint8_t flip() const { return is_signed ? 0x80 : 0; }

  friend bool operator==(const Coding&, const Coding&) = default;
};

/// How a result becomes a code: it is clipped to [low, high], divided by the scale, which is
/// positive, rounded with ties to even and added to the zero point. The sum saturates.
struct Encoding {
  Coding coding;
  float low = -std::numeric_limits<float>::infinity();
  float high = std::numeric_limits<float>::infinity();
};

}  // namespace lampo::cpu
