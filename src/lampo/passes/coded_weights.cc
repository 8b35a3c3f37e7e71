#include "lampo/passes/coded_weights.h"

#include <algorithm>

namespace lampo {
namespace {

bool DequantizesBytes(const Graph& graph, const Node* node) {
  if (node == nullptr || !node->Is("DequantizeLinear") || node->input(0) == kNoValue) return false;
  const DataType type = graph.value(node->input(0)).info.dtype();
  return type == kInt8 || type == kUint8 || type == kUndefined;
}

const Node* MakerOf(const Graph& graph, ValueId value) {
  const NodeId id = value == kNoValue ? kNoNode : graph.value(value).producer;
  return id == kNoNode ? nullptr : &graph.node(id);
}

}  // namespace

bool DequantizesIntegerFilter(const Graph& graph, const Node& node) {
  if (!DequantizesBytes(graph, &node) || node.output() == kNoValue) return false;
  const std::vector<NodeId>& readers = graph.value(node.output()).consumers;
  return std::any_of(readers.begin(), readers.end(), [&](NodeId id) {
    const Node& conv = graph.node(id);
    if (!conv.Is("Conv") || conv.input(1) != node.output()) return false;
    const Node* image = MakerOf(graph, conv.input(0));
    // The convolution may yet take the padding over.
    if (image != nullptr && image->Is("Pad")) image = MakerOf(graph, image->input(0));
    return DequantizesBytes(graph, image);
  });
}

}  // namespace lampo
