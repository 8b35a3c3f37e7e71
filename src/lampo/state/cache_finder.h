// Finds the outputs of a compiled model that are one of its inputs with more positions.
#pragma once

#include <vector>

#include "lampo/runtime/executable.h"
#include "lampo/state/held_tensor.h"

namespace lampo::detail {

struct FoundCache {
  /// Places among the graph's inputs and outputs.
  int input = 0;
  int output = 0;
  /// The layout that lets it grow in place: kTurned for a Concat, kMarked for an attention
  /// operator.
  HeldLayout layout;
};

/// By what the nodes do, whatever their names. Finds none in a model that runs plainly.
std::vector<FoundCache> FindCaches(const Executable& executable);

/// Whether an output's bytes are an input's and then more, so that Concat can leave those in place.
bool StartsWithInput(const Executable& executable, int output, int input);

}  // namespace lampo::detail
