// Lets a session keep the graph that it compiles from with its narrowest weights still packed.
#pragma once

#include "lampo/graph/graph.h"

namespace lampo {

struct ModelProto;

namespace detail {

/// A tensor spends a byte on each element, however narrow. This replaces each large initializer of
/// narrower elements by the model's own bytes, as a uint8 vector; the value keeps its type and
/// shape. Nothing may infer or run the result before WithCodesUnpacked.
Graph WithCodesPacked(Graph graph, const ModelProto& model);

/// Undoes WithCodesPacked, and leaves any other graph as it is.
Graph WithCodesUnpacked(Graph graph);

}  // namespace detail
}  // namespace lampo
