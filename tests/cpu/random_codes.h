// Seeded 8-bit codes, and their meaning worked out one at a time.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "lampo/cpu/coding.h"
#include "tests/cpu/guarded_buffer.h"

namespace lampo::cpu {

inline std::vector<uint8_t> RandomCodes(int64_t count, Random& random) {
  std::vector<uint8_t> codes(count);
  for (uint8_t& code : codes) code = static_cast<uint8_t>(random.Int(0, 255));
  return codes;
}

inline int ValueOf(uint8_t code, bool is_signed) {
  return is_signed && code >= 128 ? code - 256 : code;
}

inline Coding RandomCoding(Random& random) {
  const bool is_signed = random.Int(0, 1) == 1;
  return {random.Floats(1, 0.05, 0.2)[0], ValueOf(RandomCodes(1, random)[0], is_signed), is_signed};
}

inline float PlainDecode(uint8_t code, const Coding& coding) {
  return static_cast<float>(ValueOf(code, coding.is_signed) - coding.zero_point) * coding.scale;
}

inline uint8_t PlainEncode(float value, const Encoding& encoding) {
  const Coding& coding = encoding.coding;
  const float steps = std::nearbyint(std::clamp(value, encoding.low, encoding.high) / coding.scale);
  const int code = static_cast<int>(steps) + coding.zero_point;
  return static_cast<uint8_t>(std::clamp(code, coding.lowest(), coding.highest()));
}

}  // namespace lampo::cpu
