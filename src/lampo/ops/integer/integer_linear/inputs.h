// The places of the inputs of lampo:IntegerLinear, whose attributes are those of lampo:Linear.
#pragma once

#include <cstdint>

#include "lampo/ops/linalg/linear/attrs.h"

namespace lampo::ops::integer_linear {

using enum LinearAttrs::Input;

enum Input : uint8_t {
  kXScale = kResidual + 1,
  kXZeroPoint,
  kWeightScale,
  kWeightZeroPoint,
  kYScale,
  kYZeroPoint
};

}  // namespace lampo::ops::integer_linear
