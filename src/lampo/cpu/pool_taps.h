// Which taps of a pooling window fall inside the image.
#pragma once

#include <cstdint>

#include "lampo/base/checked.h"
#include "lampo/cpu/pool.h"

namespace lampo::cpu {

/// The taps of one window along one axis.
struct PoolTaps {
  int64_t first;   // the input position of the first tap inside the image
  int64_t inside;  // how many are inside the image
  int64_t padded;  // how many are inside the image or its padding
};

inline PoolTaps TapsAt(const PoolAxis& axis, int64_t output_position) {
  const int64_t start = output_position * axis.stride - axis.pad_before;
  const auto taps_before = [&](int64_t position) {
    if (position <= start) return int64_t{0};
    if (position > start + (axis.kernel - 1) * axis.dilation) return axis.kernel;
    return DivideRoundUp(position - start, axis.dilation);
  };
  const int64_t skipped = taps_before(0);
  return {.first = start + skipped * axis.dilation,
          .inside = taps_before(axis.input) - skipped,
          .padded = taps_before(axis.input + axis.pad_after)};
}

}  // namespace lampo::cpu
