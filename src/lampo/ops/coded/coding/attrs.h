// The attributes that say how an operator's 8-bit codes stand for numbers.
#pragma once

#include <cmath>
#include <string>

#include "lampo/base/error.h"
#include "lampo/cpu/coding.h"
#include "lampo/op/attr_visitor.h"
#include "lampo/op/type_set.h"

namespace lampo::ops {

inline constexpr TypeSet kByteCodes = kInt8 | kUint8;

/// The scale and the zero point of one tensor, whose type tells the rest.
struct CodingAttrs {
  float scale = 1;
  int64_t zero_point = 0;

  void Visit(AttrVisitor& visit, const std::string& tensor) {
    visit(tensor + "_scale", scale, "The step between the numbers that its codes stand for.");
    visit(tensor + "_zero_point", zero_point, "Its code for zero.");
  }

  cpu::Coding For(DataType type) const {
    return {scale, static_cast<int32_t>(zero_point), type == kInt8};
  }

  /// Throws unless these suit codes of this type. Other types ignore them.
  void Check(std::string_view tensor, DataType type) const {
    if (!kByteCodes.Contains(type)) return;
    if (!(scale > 0) || !std::isnormal(scale)) {
      Fail("{}_scale is {}, but must be positive and finite", tensor, scale);
    }
    if (zero_point < For(type).lowest() || zero_point > For(type).highest()) {
      Fail("{}_zero_point is {}, which is no {}", tensor, zero_point, type);
    }
  }

  friend bool operator==(const CodingAttrs&, const CodingAttrs&) = default;
};

/// A CodingAttrs for a result, which is clipped first.
struct EncodingAttrs {
  CodingAttrs coding;
  float min = cpu::Encoding().low;
  float max = cpu::Encoding().high;

  void Visit(AttrVisitor& visit, const std::string& tensor) {
    coding.Visit(visit, tensor);
    visit(tensor + "_min", min, "Smaller results are raised to this before they are quantised.");
    visit(tensor + "_max", max, "Larger results are lowered to this before they are quantised.");
  }

  cpu::Encoding For(DataType type) const { return {coding.For(type), min, max}; }

  void Check(std::string_view tensor, DataType type) const {
    coding.Check(tensor, type);
    if (!(min <= max)) Fail("{0}_min is {1}, but {0}_max is {2}", tensor, min, max);
  }
};

/// Throws unless `table` has a code for each of the 256 bytes.
inline void CheckCodeTable(const Tensor& table) {
  if (!kByteCodes.Contains(table.dtype()) || table.shape() != Shape{256}) {
    Fail("table is {} of shape {}, but must be 256 of int8 or uint8", table.dtype(), table.shape());
  }
}

inline const uint8_t* CodesOf(const Tensor& tensor) {
  return reinterpret_cast<const uint8_t*>(tensor.bytes());
}
inline uint8_t* MutableCodesOf(Tensor& tensor) {
  return reinterpret_cast<uint8_t*>(tensor.mutable_bytes());
}

}  // namespace lampo::ops
