#include "lampo/state/cache_finder.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "lampo/op/growing_cache.h"
#include "lampo/op/kernel.h"
#include "lampo/op/overrides.h"

namespace lampo::detail {
namespace {

// The value that `present` extends, and how it would have to be held.
std::optional<std::pair<ValueId, HeldLayout>> PastOf(const Graph& graph, ValueId present) {
  const GraphValue& value = graph.value(present);
  if (value.producer == kNoNode || value.uses_as_output != 1 || !value.info.is_sized()) return {};
  const Node& node = graph.node(value.producer);
  const Operation& op = *node.op;
  if (op.definition().kernel == nullptr || IsOpaque(op.key(), op.spec().opset, op.definition()))
    return {};
  if (node.Is("Concat")) {
    const SymShape& whole = *value.info.shape;
    const SymTensor& first = graph.value(node.input(0)).info;
    if (!first.is_sized()) return {};
    // The other axes may differ by name alone, so the one that grows is the one with a sum.
    for (int axis = 0; axis < std::ssize(whole); ++axis) {
      SymDim sum = 0;
      for (const ValueId part : node.inputs) {
        const SymTensor& info = graph.value(part).info;
        sum += info.shape ? (*info.shape)[axis] : SymDim::Unknown();
      }
      if (sum == whole[axis] && sum != (*first.shape)[axis])
        return std::pair(node.input(0), HeldLayout{HeldLayout::Kind::kTurned, axis});
    }
    return {};
  }
  const std::unique_ptr<KernelBase> kernel = op.definition().kernel->create(op);
  const auto* grower = dynamic_cast<const GrowsCaches*>(kernel.get());
  if (grower == nullptr || value.info.dtype() != kFloat32 || !value.consumers.empty()) return {};
  for (const GrowingCache& cache : grower->Caches()) {
    const ValueId past = node.input(cache.input);
    if (node.output(cache.output) != present || past == kNoValue) continue;
    // Nothing else would know how the elements lie.
    if (graph.value(past).consumers.size() == 1 && graph.value(past).uses_as_output == 0)
      return std::pair(past, HeldLayout{HeldLayout::Kind::kMarked, cache.axis});
  }
  return {};
}

}  // namespace

std::vector<FoundCache> FindCaches(const Executable& executable) {
  std::vector<FoundCache> caches;
  if (executable.planned() == nullptr) return caches;
  const Graph& graph = executable.planned()->graph();
  for (int output = 0; output < std::ssize(graph.outputs()); ++output) {
    const auto past = PastOf(graph, graph.outputs()[output].value);
    for (int input = 0; past && input < std::ssize(graph.inputs); ++input) {
      if (graph.inputs[input].value == past->first) caches.push_back({input, output, past->second});
    }
  }
  return caches;
}

}  // namespace lampo::detail
