#include "lampo/state/cache_finder.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "lampo/op/growing_cache.h"
#include "lampo/op/kernel.h"
#include "lampo/op/overrides.h"
#include "lampo/proto/messages.h"

namespace lampo::detail {
namespace {

// The node that makes a sized value, if it has its built-in meaning.
const Node* StandardMaker(const Graph& graph, ValueId id) {
  const GraphValue& value = graph.value(id);
  if (value.producer == kNoNode || !value.info.is_sized()) return nullptr;
  const Node& node = graph.node(value.producer);
  const OpDefinition& definition = node.op->definition();
  const bool standard =
      definition.kernel != nullptr && !IsOpaque(node.op->key(), node.op->spec().opset, definition);
  return standard ? &node : nullptr;
}

int AxisOfConcat(const Graph& graph, const Node& concat) {
  int64_t axis = 1;  // as it was before the attribute was required
  for (const auto& attribute : concat.op->spec().attributes) {
    if (*attribute->name == "axis") axis = *attribute->i;
  }
  return NormalizeAxis(axis, std::ssize(*graph.value(concat.output()).info.shape));
}

// The value that `present` extends, and how it would have to be held.
std::optional<std::pair<ValueId, HeldLayout>> PastOf(const Graph& graph, ValueId present) {
  const GraphValue& value = graph.value(present);
  const Node* maker = StandardMaker(graph, present);
  if (maker == nullptr || value.uses_as_output != 1) return {};
  const Node& node = *maker;
  const Operation& op = *node.op;
  if (node.Is("Concat")) {
    if (!graph.value(node.input(0)).info.is_sized()) return {};
    return std::pair(node.input(0),
                     HeldLayout{HeldLayout::Kind::kTurned, AxisOfConcat(graph, node)});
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

bool StartsWithInput(const Executable& executable, int output, int input) {
  if (executable.planned() == nullptr) return false;
  const Graph& graph = executable.planned()->graph();
  const ValueId present = graph.outputs()[output].value;
  const Node* concat = StandardMaker(graph, ViewSource(graph, present));
  return concat != nullptr && concat->Is("Concat") && graph.value(present).info.is_sized() &&
         ViewSource(graph, concat->input(0)) == graph.inputs[input].value &&
         ElementCount(*graph.value(concat->output()).info.shape, 0, AxisOfConcat(graph, *concat)) ==
             1;
}

}  // namespace lampo::detail
