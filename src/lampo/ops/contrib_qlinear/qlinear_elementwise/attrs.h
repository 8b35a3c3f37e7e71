// The attributes of QLinearLeakyRelu.
#pragma once

#include "lampo/op/attr_visitor.h"

namespace lampo::ops {

struct QLinearLeakyReluAttrs {
  float alpha = 0.01f;

  void Visit(AttrVisitor& visit) { visit("alpha", alpha, "The slope below zero."); }
};

}  // namespace lampo::ops
