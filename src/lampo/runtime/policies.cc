#include "lampo/runtime/policies.h"

#include <algorithm>
#include <vector>

#include "lampo/base/error.h"
#include "lampo/gradients/gradient_nodes.h"
#include "lampo/graph/from_model.h"
#include "lampo/passes/fold.h"
#include "lampo/passes/fold_allowance.h"
#include "lampo/precision/convert_precision.h"
#include "lampo/runtime/packed_codes.h"
#include "lampo/runtime/run_node.h"
#include "lampo/shapes/inference.h"

namespace lampo::detail {
namespace {

bool MayRefuseSomeNode(const SchemaGuard& guard, const Graph& graph) {
  for (NodeId id = 0; id < graph.node_count(); ++id) {
    const Node& node = graph.node(id);
    if (guard.MayRefuse(*node.op)) return true;
    for (const Subgraph& subgraph : node.subgraphs) {
      if (MayRefuseSomeNode(guard, *subgraph.graph)) return true;
    }
  }
  return false;
}

// A mode or a ratio may be computed from constants, so those are folded on the way.
void FoldIfConstant(Graph& graph, const Node& node) {
  const auto is_constant = [&](ValueId id) {
    return id == kNoValue || graph.value(id).info.is_constant();
  };
  if (!node.subgraphs.empty() || !std::all_of(node.inputs.begin(), node.inputs.end(), is_constant))
    return;
  try {
    InferNode(graph, node.id, /*may_assume=*/false);
    FoldNode(
        graph, node.id,
        [](const auto& op, std::span<const Value> inputs) { return Evaluate(op, inputs); },
        FoldSize::kSmall);
  } catch (const Error& error) {
    // The node reports its own fault if it is ever run.
    if (error.kind() != ErrorKind::kInvalidArgument) throw;
  }
}

void AdmitNodes(const SchemaGuard& guard, Graph graph) {
  const detail::FoldAllowance allowance(graph);
  for (const NodeId id : graph.Order()) {
    const Node& node = graph.node(id);
    std::vector<const Tensor*> constants;
    for (const SymTensor* input : graph.InputInfo(node)) {
      constants.push_back(input != nullptr && input->is_constant() ? &input->constant : nullptr);
    }
    guard.Admit(*node.op, constants);
    for (const Subgraph& subgraph : node.subgraphs) {
      Graph body = *subgraph.graph;
      const size_t own = body.inputs.size() - subgraph.capture_count;
      for (int i = 0; i < subgraph.capture_count; ++i) {
        body.value(body.inputs[own + i].value).info =
            graph.value(node.inputs[subgraph.first_capture + i]).info;
      }
      WithContext([&] { return Format("{}: {}", node.op->Describe(), subgraph.attribute); },
                  [&] { AdmitNodes(guard, std::move(body)); });
    }
    FoldIfConstant(graph, node);
  }
}

}  // namespace

SchemaGuard GuardOf(const SessionOptions& options) {
  return SchemaGuard({.deterministic = options.deterministic,
                      .seeded = options.seed.has_value(),
                      .autocast = options.autocast.value_or(kUndefined)});
}

Graph GraphUnder(const SchemaGuard& guard, const ModelProto& model, const Registry& registry) {
  const DataType half = guard.policies().autocast;
  const std::optional<ModelProto> expanded = ExpandGradientNodes(model, registry);
  const ModelProto& source = expanded ? *expanded : model;
  if (half == kUndefined) return GraphFromModel(source, registry);
  return GraphFromModel(Autocast(source, half, registry), registry);
}

void AdmitGraph(const SchemaGuard& guard, const Graph& graph) {
  if (guard.policies().deterministic && MayRefuseSomeNode(guard, graph)) {
    AdmitNodes(guard, WithCodesUnpacked(graph));
  }
}

}  // namespace lampo::detail
