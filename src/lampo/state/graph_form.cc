#include "lampo/state/graph_form.h"

#include <algorithm>
#include <climits>

#include "lampo/base/error.h"
#include "lampo/op/overrides.h"
#include "lampo/proto/makers.h"

namespace lampo::detail {
namespace {

// Adds a node that makes `output`. Its position decides its turn, and which random values it draws.
void AddStandardNode(Graph& graph, const Registry& registry, std::string_view key,
                     const ValueIds& inputs, ValueId output, int position,
                     Attributes attributes = {}) {
  Operation::Spec spec{.key = std::string(key),
                       .attributes = std::move(attributes),
                       .inputs = Operation::Presence(inputs.size(), true),
                       .outputs = {true},
                       .first_output = graph.value(output).name};
  graph.AddNode({.op = std::make_shared<const Operation>(std::move(spec), registry),
                 .inputs = inputs,
                 .outputs = {output},
                 .position = position});
}

// Puts a node between an output and the value that it was.
void AddAfterOutput(Graph& graph, const Registry& registry, int index, std::string_view key,
                    const ValueIds& others, Attributes attributes = {}) {
  std::vector<Port> outputs = graph.outputs();
  Port& port = outputs[index];
  const NodeId producer = graph.value(port.value).producer;
  ValueIds inputs{port.value};
  inputs.append(others.begin(), others.end());
  port.value = graph.AddValue(port.name);
  port.declared.shape.reset();
  AddStandardNode(graph, registry, key, inputs, port.value,
                  producer == kNoNode ? 0 : graph.node(producer).position, std::move(attributes));
  graph.SetOutputs(std::move(outputs));
}

Attributes PermAttribute(const Shape& perm) {
  return {std::make_shared<const AttributeProto>(
      MakeAttribute("perm", std::span<const int64_t>(perm)))};
}

// The optimiser then moves the Concat between the two Transposes out in front of them.
void TurnCache(Graph& graph, const Registry& registry, const FoundCache& cache) {
  Port& input = graph.inputs[cache.input];
  const SymShape declared = input.declared.shape.value();
  const Shape perm = AxisFirst(static_cast<int>(declared.size()), cache.layout.axis);
  Shape back(perm.size());
  for (size_t axis = 0; axis < perm.size(); ++axis) {
    (*input.declared.shape)[axis] = declared[perm[axis]];
    back[perm[axis]] = static_cast<int64_t>(axis);
  }
  const ValueId past = std::exchange(input.value, graph.AddValue(input.name, input.declared));
  AddStandardNode(graph, registry, "Transpose", {input.value}, past, 0, PermAttribute(back));
  AddAfterOutput(graph, registry, cache.output, "Transpose", {}, PermAttribute(perm));
}

void KeepLastPosition(Graph& graph, const Registry& registry, int output) {
  const auto list = [&](int64_t number) {
    return graph.AddValue("", SymTensor::Of(Tensor::From<int64_t>({1}, {number})));
  };
  AddAfterOutput(graph, registry, output, "Slice", {list(-1), list(INT64_MAX), list(1)});
}

// Puts the nodes of an If's first branch in its place.
void TakeFirstBranch(Graph& graph, NodeId id) {
  const Node choice = graph.node(id);
  const Subgraph& branch = choice.subgraphs[SubgraphIndex(choice, "then_branch")];
  const Graph& body = *branch.graph;
  if (std::ssize(body.inputs) != branch.capture_count ||
      body.outputs().size() != choice.outputs.size()) {
    return;  // inference names the fault
  }
  std::vector<ValueId> outer(body.value_count(), kNoValue);
  for (int i = 0; i < branch.capture_count; ++i)
    outer[body.inputs[i].value] = choice.inputs[branch.first_capture + i];
  const auto bring_out = [&](ValueId& value) {
    if (value == kNoValue) return;
    if (outer[value] == kNoValue)
      outer[value] = graph.AddValue(body.value(value).name, body.value(value).info);
    value = outer[value];
  };
  const std::vector<NodeId> order = body.Order();
  for (NodeId other = 0; other < graph.node_count(); ++other) {
    int& position = graph.node(other).position;
    if (position > choice.position) position += static_cast<int>(order.size());
  }
  int position = choice.position;
  for (const NodeId inner : order) {
    Node node = body.node(inner);
    std::for_each(node.inputs.begin(), node.inputs.end(), bring_out);
    std::for_each(node.outputs.begin(), node.outputs.end(), bring_out);
    node.position = position++;
    graph.AddNode(std::move(node));
  }
  for (size_t i = 0; i < choice.outputs.size(); ++i) {
    ValueId result = body.outputs()[i].value;
    bring_out(result);
    if (choice.outputs[i] != kNoValue) graph.ReplaceUses(choice.outputs[i], result);
  }
  graph.RemoveNode(id);
}

}  // namespace

std::string GraphForm::Key() const {
  std::string key = Format("state {} {}", true_input.value_or(-1), last_position.value_or(-1));
  for (const auto& [input, shape] : input_shapes) key += Format(" {}{}", input, shape);
  for (const FoundCache& cache : turned)
    key += Format(" ({} {} {})", cache.input, cache.output, cache.layout.axis);
  return key;
}

void GraphForm::Apply(Graph& graph, const Registry& registry) const {
  for (const auto& [input, shape] : input_shapes) graph.inputs[input].declared.shape = shape;
  if (true_input && HasStandard(registry, "If")) {
    const ValueId flag = graph.inputs[*true_input].value;
    const std::vector<NodeId> readers = graph.value(flag).consumers;
    for (const NodeId id : readers) {
      const Node& node = graph.node(id);
      if (!node.removed && node.Is("If") && node.input(0) == flag) TakeFirstBranch(graph, id);
    }
  }
  if (last_position && HasStandard(registry, "Slice"))
    KeepLastPosition(graph, registry, *last_position);
  for (const FoundCache& cache : turned) TurnCache(graph, registry, cache);
}

bool HasStandard(const Registry& registry, std::string_view key) {
  const OpDefinition definition = registry.Find(key);
  return definition.kernel != nullptr && !IsOpaque(key, INT32_MAX, definition);
}

}  // namespace lampo::detail
