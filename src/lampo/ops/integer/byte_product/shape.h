// The shape checks and scratch memory that the products of 8-bit matrices share.
#pragma once

#include <string_view>

#include "lampo/op/shapes_context.h"

namespace lampo::ops::byte_product {

// Each check passes if the node leaves the input `index` out.

void RequireOne(ShapesContext& ctx, int index);

/// Requires one element, or a vector with one for each of `count` lines.
void RequireOneOrEach(ShapesContext& ctx, int index, const SymDim& count, std::string_view lines);

/// Requires scales or zero points for the rows of the left factor `codes` of a MatMul, or for the
/// columns of the right one. They may differ along any axis but the one that is summed.
void RequirePerLine(ShapesContext& ctx, int index, int codes, bool by_rows);

/// Checks the scale of a result, and its zero point in the next input. Gives output 0 the type of
/// that, or float32 if the node has neither.
void InferResultType(ShapesContext& ctx, int scale);

/// What byte_product::Multiply takes.
SymDim ProductScratch(ShapesContext& ctx);

}  // namespace lampo::ops::byte_product
