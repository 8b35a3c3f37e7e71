// The computation of EmbedLayerNormalization, for tables of any element type.
#pragma once

#include "lampo/base/function_ref.h"
#include "lampo/op/kernel.h"

namespace lampo::ops::embed_norm {

/// Writes one row, which is in range, of the table that is input `table`.
using RowReader = FunctionRef<void(int table, int64_t row, float* to)>;

/// Fills the node's outputs, taking EmbedNormScratch. Null `positions` count from 0.
void EmbedTokens(RuntimeContext& rt, const Tensor* positions, const float* gamma, const float* beta,
                 float epsilon, RowReader read_row);

}  // namespace lampo::ops::embed_norm
