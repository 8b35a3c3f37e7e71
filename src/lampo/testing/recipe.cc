#include "lampo/testing/recipe.h"

#include <algorithm>
#include <map>
#include <utility>

#include "lampo/op/registry.h"
#include "lampo/proto/makers.h"
#include "lampo/runtime/session.h"
#include "lampo/symbolic/type_proto.h"
#include "lampo/tensor/convert.h"
#include "lampo/tensor/tensor_proto.h"

namespace lampo {
namespace {

constexpr int64_t kIrVersionOfOverloads = 10;

// FNV-1a, which unlike std::hash is the same everywhere.
uint64_t SeedOf(const std::string& text) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
  return hash;
}

ValueInfoProto Declare(const std::string& name, const Value& value,
                       const std::vector<std::string>& symbols = {}) {
  SymTensor declared = SymTensor::Of(value);
  for (size_t axis = 0; declared.shape && axis < std::min(symbols.size(), declared.shape->size());
       ++axis) {
    if (!symbols[axis].empty()) (*declared.shape)[axis] = SymDim::Symbol(symbols[axis]);
  }
  ValueInfoProto info;
  info.name = name;
  info.type = SymTensorToProto(declared);
  return info;
}

SparseTensorProto SparseProto(const Tensor& dense, const std::string& name) {
  std::vector<int64_t> indices;
  std::vector<double> values;
  for (int64_t i = 0; i < dense.size(); ++i) {
    if (ElementAs<double>(dense, i) == 0) continue;
    indices.push_back(i);
    values.push_back(ElementAs<double>(dense, i));
  }
  const Shape count = {static_cast<int64_t>(indices.size())};
  SparseTensorProto proto;
  proto.values = TensorToProto(Convert(Tensor::From(count, values), dense.dtype()), name);
  proto.indices = TensorToProto(Tensor::From(count, indices));
  proto.dims.assign(dense.shape().begin(), dense.shape().end());
  return proto;
}

NodeProto BuildNode(const CaseRecipe::Call& call) {
  const OpSchema named(call.key, 1);
  NodeProto node = MakeNode(named.name, call.inputs, call.outputs, {}, "", named.domain);
  if (!call.overload.empty()) node.overload = call.overload;
  for (const auto& attribute : call.attributes) node.attribute.push_back(attribute());
  return node;
}

// Leaves an output that the recipe does not give undefined in `data`.
GraphProto BuildGraph(const CaseRecipe& recipe, DataSet& data, bool with_outputs = true) {
  GraphProto graph;
  graph.name = recipe.test.name.empty() ? "subgraph" : recipe.test.name;
  std::vector<Operand> operands;
  for (const CaseRecipe::Named& input : recipe.inputs) {
    const Value value = input.spec.MakeValue(SeedOf(recipe.test.name + input.name), operands);
    operands.emplace_back(value.tensor());
    if (input.sparse) {
      graph.sparse_initializer.push_back(SparseProto(value.tensor(), input.name));
    } else if (input.constant) {
      graph.initializer.push_back(TensorToProto(value.tensor(), input.name));
    } else if (!input.name.empty()) {
      graph.input.push_back(Declare(input.name, value, input.symbols));
      data.inputs.push_back(value);
    }
  }
  for (const CaseRecipe::Call& call : recipe.calls) graph.node.push_back(BuildNode(call));
  for (const CaseRecipe::Named& output : recipe.outputs) {
    if (!with_outputs) {
      graph.output.Add().name = output.name;
      continue;
    }
    const Value& value = data.outputs.emplace_back(output.spec.MakeValue(0, operands));
    graph.output.push_back(Declare(output.name, value));
  }
  return graph;
}

// Lists the attributes that these nodes refer to, and that have no default, as the function's.
void DeclareReferents(const Repeated<NodeProto>& nodes, FunctionProto& function) {
  for (const NodeProto& node : nodes) {
    for (const AttributeProto& attribute : node.attribute) {
      DeclareReferents(attribute.g->node, function);
      const std::string& name = *attribute.ref_attr_name;
      bool known = name.empty();
      for (const std::string& listed : function.attribute) known |= listed == name;
      for (const AttributeProto& listed : function.attribute_proto) known |= *listed.name == name;
      if (!known) function.attribute.push_back(name);
    }
  }
}

FunctionProto BuildFunction(const CaseRecipe::Function& recipe, const ModelProto& model) {
  const OpSchema named(recipe.key, 1);
  FunctionProto function;
  function.name = named.name;
  function.domain = named.domain;
  if (!recipe.overload.empty()) function.overload = recipe.overload;
  function.opset_import = model.opset_import;
  for (const CaseRecipe::Named& input : recipe.body->inputs) function.input.push_back(input.name);
  for (const CaseRecipe::Named& output : recipe.body->outputs)
    function.output.push_back(output.name);
  for (const auto& attribute : recipe.body->defaults)
    function.attribute_proto.push_back(attribute());
  for (const CaseRecipe::Call& call : recipe.body->calls) function.node.push_back(BuildNode(call));
  DeclareReferents(function.node, function);
  return function;
}

std::vector<OpsetImport> ImportsOf(const CaseRecipe& recipe) {
  std::map<std::string, int> opsets = {{recipe.domain, recipe.opset}};
  const auto import_for = [&](const std::string& key) {
    const std::string domain = OpSchema(key, 1).domain;
    opsets.emplace(domain, NewestOpset(domain) == INT32_MAX ? 1 : NewestOpset(domain));
  };
  for (const CaseRecipe::Call& call : recipe.calls) import_for(call.key);
  for (const CaseRecipe::Function& function : recipe.functions) {
    import_for(function.key);
    for (const CaseRecipe::Call& call : function.body->calls) import_for(call.key);
  }
  std::vector<OpsetImport> imports;
  imports.reserve(opsets.size());
  for (const auto& [domain, version] : opsets) imports.push_back({domain, version});
  return imports;
}

void FillFromPlainPath(ModelProto& model, DataSet& data) {
  Feeds feeds;
  for (size_t i = 0; i < data.inputs.size(); ++i) {
    feeds.emplace_back(*model.graph->input[i].name, data.inputs[i]);
  }
  std::vector<Value> results;
  for (size_t i = 0; i < data.outputs.size(); ++i) {
    if (data.outputs[i].defined()) continue;
    if (results.empty()) results = Session(model, {.reference = true}).Run(feeds);
    data.outputs[i] = results[i];
    model.graph.Mutable().output[i].type = SymTensorToProto(results[i].type());
  }
}

// An operator of another domain may take types that are newer than the case's opsets.
int64_t OldestIrVersionFor(const GraphProto& graph, const DataSet& data) {
  DataType newest = kFloat32;
  for (const Value& value : data.inputs) newest = std::max(newest, value.type().dtype);
  for (const Value& value : data.outputs) newest = std::max(newest, value.type().dtype);
  for (const TensorProto& constant : graph.initializer) {
    newest = std::max(newest, static_cast<DataType>(*constant.data_type));
  }
  // The first element type of each IR version, from 9 on.
  constexpr DataType kFirstTypes[] = {kFloat8E4M3Fn, kUint4, kFloat4E2M1, kFloat8E8M0, kUint2};
  return 8 + std::count_if(std::begin(kFirstTypes), std::end(kFirstTypes),
                           [&](DataType first) { return first <= newest; });
}

}  // namespace

GraphProto BuildSubgraph(const CaseRecipe& recipe) {
  DataSet unused;
  return BuildGraph(recipe, unused);
}

BuiltCase BuildCase(const CaseRecipe& recipe, bool with_outputs) {
  DataSet data;
  ModelProto model = MakeModel(BuildGraph(recipe, data, with_outputs), ImportsOf(recipe));
  for (const CaseRecipe::Function& function : recipe.functions) {
    model.functions.push_back(BuildFunction(function, model));
    model.ir_version = std::max(*model.ir_version, kIrVersionOfOverloads);
  }
  if (recipe.test.expected_error.empty()) FillFromPlainPath(model, data);
  model.ir_version = std::max(*model.ir_version, OldestIrVersionFor(*model.graph, data));
  return {std::make_shared<const ModelProto>(std::move(model)), {std::move(data)}};
}

}  // namespace lampo
