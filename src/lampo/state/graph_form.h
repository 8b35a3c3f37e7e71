// The changes to a model's graph that let it run on held tensors.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lampo/graph/graph.h"
#include "lampo/op/registry.h"
#include "lampo/state/cache_finder.h"

namespace lampo::detail {

/// Inputs and outputs keep their places, by which they are named here.
struct GraphForm {
  /// Shapes that stand in for the declared ones.
  std::vector<std::pair<int, SymShape>> input_shapes;
  /// A bool input that is taken to be true, so that the Ifs on it become their first branches.
  std::optional<int> true_input;
  /// An output of which only the last position along axis 1 is wanted.
  std::optional<int> last_position;
  /// Caches that are taken and given with their axis of positions first.
  std::vector<FoundCache> turned;

  /// Differs between any two forms.
  std::string Key() const;
  void Apply(Graph& graph, const Registry& registry) const;
};

/// Whether GraphForm may add a node of this operator: a build may lack it, or a user override it.
bool HasStandard(const Registry& registry, std::string_view key);

}  // namespace lampo::detail
