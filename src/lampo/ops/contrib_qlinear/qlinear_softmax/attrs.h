// The attributes of QLinearSoftmax.
#pragma once

#include "lampo/ops/norm/softmax/attrs.h"

namespace lampo::ops {

struct QLinearSoftmaxAttrs {
  int64_t opset = SoftmaxAttrs::kSingleAxisSince;
  int64_t axis = -1;

  void Visit(AttrVisitor& visit) {
    visit.Required("opset", opset,
                   "The opset whose Softmax this is. Before 13, a row takes in all later axes.");
    visit("axis", axis, "The axis that rows run along; negative counts from the last.");
  }

  /// The axes [begin, end) that a row spans.
  struct RowAxes {
    int begin;
    int end;
  };

  /// Throws if the axis is out of range.
  RowAxes Row(int rank) const {
    const int begin = NormalizeAxis(axis, rank);
    return {begin, opset >= SoftmaxAttrs::kSingleAxisSince ? begin + 1 : rank};
  }
};

}  // namespace lampo::ops
