// Finds the weights that constant folding must leave as codes, for an integer kernel to take.
#pragma once

#include "lampo/graph/graph.h"

namespace lampo {

/// Whether `node` dequantises the 8-bit filter of a Conv whose image is dequantised from 8 bits
/// too. Types that are not known yet count as those.
bool DequantizesIntegerFilter(const Graph& graph, const Node& node);

}  // namespace lampo
