// Declares the scale and zero point that go with each tensor of a QLinear operator.
#pragma once

#include "lampo/base/format.h"
#include "lampo/op/schema.h"

namespace lampo::ops::coded_operand {

enum class ZeroPoint : uint8_t { kRequired, kOptional };

/// A schema whose codes have the type "T".
inline OpSchema QLinearSchema(std::string_view key, std::string_view doc) {
  return OpSchema(key, 1).Doc(doc).Types("T", kInt8 | kUint8).Amp(AmpPolicy::kForceFp32);
}

/// Appends the inputs `prefix`_scale and `prefix`_zero_point.
inline void AddCoding(OpSchema& schema, std::string_view prefix, ZeroPoint zero_point) {
  schema.Input(Format("{}_scale", prefix), kFloat32, "The step between codes; one number.");
  const std::string name = Format("{}_zero_point", prefix);
  if (zero_point == ZeroPoint::kRequired) {
    schema.Input(name, "T", "The code of zero; one number.");
  } else {
    schema.OptionalInput(name, "T", "The code of zero; one number, 0 if absent.");
  }
}

}  // namespace lampo::ops::coded_operand
