// Checks the scales and zero points of a QLinear operator.
#pragma once

#include <initializer_list>

#include "lampo/op/shapes_context.h"

namespace lampo::ops::coded_operand {

/// Requires one number in each of these inputs, and in the zero point after it if there is one.
inline void RequireCodings(ShapesContext& ctx, std::initializer_list<int> scales) {
  for (const int scale : scales) {
    ctx.RequireScalar(scale);
    if (ctx.HasInput(scale + 1)) ctx.RequireScalar(scale + 1);
  }
}

}  // namespace lampo::ops::coded_operand
