// The attributes of com.microsoft:GatherBlockQuantized, and of lampo:CodedGather.
#pragma once

#include <cstdint>

#include "lampo/op/attr_visitor.h"
#include "lampo/tensor/data_type.h"

namespace lampo::ops::coded_gather {

enum Input : uint8_t { kData, kIndex, kScales, kZeroPoints };

struct CodedGatherAttrs {
  int64_t gather_axis = 0;
  int64_t quantize_axis = 1;
  int64_t block_size = 128;
  int64_t bits = 4;
  /// Whether this is CodedGather, which follows Gather and DequantizeLinear: nothing is packed, the
  /// zero point defaults to 0, and an index out of range is an error.
  bool standard = false;

  void Visit(AttrVisitor& visit) {
    standard = visit.op_type() == "CodedGather";
    visit("gather_axis", gather_axis, "The axis that the indices refer to.");
    visit("quantize_axis", quantize_axis, "The axis along which blocks run.");
    visit(
        "block_size", block_size,
        "How many codes share a scale; 0 means the whole axis. GatherBlockQuantized takes a power "
        "of two of at least 16, or 0 with float codes.");
    if (!standard) visit("bits", bits, "The width of a code inside uint8 data: 2, 4 or 8.");
  }

  /// How many codes an element of the data, or of the zero points, holds along the last axis.
  int64_t CodesPerElement(DataType data) const {
    return !standard && data == kUint8 ? 8 / bits : 1;
  }
};

}  // namespace lampo::ops::coded_gather
