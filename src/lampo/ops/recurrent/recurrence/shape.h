// The shapes, scratch memory and work that all recurrent layers share.
#pragma once

#include "lampo/op/shapes_context.h"

namespace lampo::ops::recurrence {

/// If `transposed`, the gates lie along the last axis of W and R.
void InferRecurrence(ShapesContext& ctx, bool transposed);

/// The memory of the sums and the states, whose elements have `size` bytes.
SymDim StateScratch(ShapesContext& ctx, const SymDim& hidden, int64_t size);

SymDim RecurrenceFlops(ShapesContext& ctx);

}  // namespace lampo::ops::recurrence
