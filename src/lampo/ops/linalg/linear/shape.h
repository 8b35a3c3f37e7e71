// The shape rule of Linear, which its quantised forms share.
#pragma once

#include "lampo/op/shapes_context.h"

namespace lampo::ops::linear {

/// Checks the inputs that LinearAttrs lists, and sets the shape of the result.
void InferLinear(ShapesContext& ctx);

}  // namespace lampo::ops::linear
