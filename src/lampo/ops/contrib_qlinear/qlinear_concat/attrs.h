// The attributes of QLinearConcat, and the places of its inputs.
#pragma once

#include "lampo/op/attr_visitor.h"

namespace lampo::ops {

struct QLinearConcatAttrs {
  /// The result's scale and zero point come first. Each part then has its codes and those two.
  static constexpr int kFirstPart = 2;
  static constexpr int kInputsPerPart = 3;

  int64_t axis = 0;

  void Visit(AttrVisitor& visit) {
    visit.Required("axis", axis, "The axis to join along; negative counts from the last.");
  }
};

}  // namespace lampo::ops
