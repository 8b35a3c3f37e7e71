#include "lampo/passes/fold_allowance.h"

#include <unordered_set>

#include "lampo/proto/messages.h"
#include "lampo/proto/wire.h"

namespace lampo::detail {
namespace {

thread_local FoldAllowance* current_allowance = nullptr;

// Each call of a function shares its constants, so those count once.
int64_t BytesOfWeights(const Graph& graph, std::unordered_set<const void*>& seen) {
  int64_t bytes = 0;
  for (ValueId id = 0; id < graph.value_count(); ++id) {
    const Tensor& weight = graph.value(id).info.constant;
    if (weight.defined() && seen.insert(weight.bytes()).second) bytes += weight.byte_size();
  }
  for (NodeId id = 0; id < graph.node_count(); ++id) {
    const Node& node = graph.node(id);
    for (const auto& attribute : node.op->spec().attributes) {
      if (!attribute->t.has_value() || !seen.insert(attribute.get()).second) continue;
      bytes += static_cast<int64_t>(ByteSize(*attribute->t));
    }
    for (const Subgraph& subgraph : node.subgraphs) bytes += BytesOfWeights(*subgraph.graph, seen);
  }
  return bytes;
}

}  // namespace

FoldAllowance::FoldAllowance(const Graph& graph) {
  if (current_allowance != nullptr) return;
  std::unordered_set<const void*> seen;
  left_ += kPerByteOfWeights * BytesOfWeights(graph, seen);
  current_allowance = this;
}

FoldAllowance::~FoldAllowance() {
  if (current_allowance == this) current_allowance = nullptr;
}

bool FoldAllowance::Spend(int64_t bytes) {
  if (bytes > Left()) return false;
  if (current_allowance != nullptr) current_allowance->left_ -= bytes;
  return true;
}

int64_t FoldAllowance::Left() {
  return current_allowance != nullptr ? current_allowance->left_ : kForAnyModel;
}

}  // namespace lampo::detail
