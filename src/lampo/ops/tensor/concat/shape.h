// The shape rule of joining tensors along an axis.
#pragma once

#include "lampo/op/shapes_context.h"

namespace lampo::ops::concat {

/// Checks every `step`th input from `first_input` on, and returns their shape when joined along
/// `axis`, which is not negative.
SymShape JoinedShape(ShapesContext& ctx, int axis, int first_input, int step);

}  // namespace lampo::ops::concat
