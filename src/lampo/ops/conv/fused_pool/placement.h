// Turns channels-last pooling's attributes and shapes into what the vector kernels take.
#pragma once

#include "lampo/cpu/pool.h"
#include "lampo/ops/conv/fused_pool/attrs.h"
#include "lampo/ops/conv/window/window.h"

namespace lampo::ops::fused_pool {

cpu::PoolOp ToPoolOp(const FusedPoolAttrs& attrs);

/// Global pooling sees each image as one line.
cpu::PoolShape PlacePool(const FusedPoolAttrs& attrs, const Shape& x, const Shape& y);

}  // namespace lampo::ops::fused_pool
