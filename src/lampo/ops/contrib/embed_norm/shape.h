// The shape rule and costs of EmbedLayerNormalization, which its quantised form shares.
#pragma once

#include "lampo/op/shapes_context.h"

namespace lampo::ops::embed_norm {

/// Checks the inputs up to the mask, and the one after it if that holds position ids.
void InferEmbedNorm(ShapesContext& ctx, bool has_position_ids);

/// An aligned row for each thread.
SymDim EmbedNormScratch(ShapesContext& ctx);

/// LayerNormalization's count, and the additions.
SymDim EmbedNormFlops(ShapesContext& ctx);

}  // namespace lampo::ops::embed_norm
