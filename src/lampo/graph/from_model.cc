#include "lampo/graph/from_model.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "lampo/base/error.h"
#include "lampo/graph/functions.h"
#include "lampo/op/overrides.h"
#include "lampo/proto/messages.h"
#include "lampo/symbolic/type_proto.h"
#include "lampo/tensor/sparse_allowance.h"
#include "lampo/tensor/tensor_proto.h"

namespace lampo {
namespace {

using detail::kDeepestNesting;

std::shared_ptr<const AttributeProto> ShareAttribute(const Repeated<AttributeProto>& list,
                                                     size_t i) {
  return std::static_pointer_cast<const AttributeProto>(list.slots()[i]);
}

// The model, or one call of a function: what gives the nodes inside their meaning.
struct CallFrame {
  const CallFrame* caller = nullptr;
  const FunctionProto* function = nullptr;
  const Repeated<OperatorSetIdProto>* opsets = nullptr;
  Attributes arguments;
  std::string prefix;  // for the names of what is inlined
};

// The names that a list of nodes can see.
struct NameScope {
  Graph& graph;
  const CallFrame& frame;
  NameScope* outer = nullptr;  // of the enclosing graph; a function sees none
  std::unordered_map<std::string_view, ValueId> names;
  std::vector<ValueId> captured;  // ids in the enclosing graph

  ValueId Define(const std::string& name, SymTensor info = {}) {
    const ValueId id = graph.AddValue(frame.prefix + name, std::move(info));
    if (!names.emplace(name, id).second) {
      Fail(ErrorKind::kInvalidModel, "the value {} is defined twice", Quote(name));
    }
    return id;
  }

  // A name from an enclosing graph becomes a new input of this one.
  std::optional<ValueId> Find(const std::string& name) {
    if (name.empty()) return kNoValue;
    if (const auto found = names.find(name); found != names.end()) return found->second;
    const std::optional<ValueId> outside = outer != nullptr ? outer->Find(name) : std::nullopt;
    if (!outside || *outside == kNoValue) return outside;
    captured.push_back(*outside);
    graph.inputs.push_back({name, Define(name)});
    return graph.inputs.back().value;
  }
};

class ModelReader {
 public:
  ModelReader(const ModelProto& model, const Registry& registry, const GraphReadOptions& options)
      : model_(model), registry_(registry), options_(options), functions_(model.functions) {}

  Graph Read() {
    if (!model_.graph.has_value()) Fail(ErrorKind::kInvalidModel, "the model has no graph");
    detail::CheckNodeCount(functions_.ExpandedSize(
        model_.graph->node, [&](const NodeProto& call, const FunctionProto* caller) {
          const CallFrame frame{.opsets = caller ? &caller->opset_import : &model_.opset_import};
          return ReplacesFunction(OpKey(*call.domain, *call.op_type), call, frame);
        }));
    Graph graph;
    const CallFrame frame{.opsets = &model_.opset_import};
    NameScope scope{graph, frame};
    ReadGraph(*model_.graph, scope);
    return graph;
  }

 private:
  void ReadGraph(const GraphProto& proto, NameScope& scope) {
    ReadWeightsAndInputs(proto, scope);
    ReadNodes(proto.node, scope, {});
    ReadOutputs(proto, scope);
  }

  // These two are not inlined, or their temporaries would take stack at every level of nesting.
  [[gnu::noinline]] void ReadWeightsAndInputs(const GraphProto& proto, NameScope& scope) {
    for (const TensorProto& tensor : proto.initializer) {
      scope.Define(*tensor.name, options_.for_shapes ? OutlineOfWeight(tensor)
                                                     : SymTensor::Of(ViewTensorProto(tensor)));
    }
    for (const SparseTensorProto& tensor : proto.sparse_initializer) {
      sparse_allowance_.Spend(tensor);
      scope.Define(*tensor.values->name, options_.for_shapes
                                             ? OutlineOfWeight(tensor)
                                             : SymTensor::Of(TensorFromProto(tensor)));
    }
    const ValueId first_input = scope.graph.value_count();
    for (const ValueInfoProto& input : proto.input) {
      Port port = ReadPort("input", input);
      const auto found = scope.names.find(port.name);
      if (found != scope.names.end() && found->second < first_input) {
        port.value = found->second;
        scope.graph.defaulted_inputs.push_back(std::move(port));
      } else {
        port.value = scope.Define(*input.name, port.declared);
        scope.graph.inputs.push_back(std::move(port));
      }
    }
  }

  [[gnu::noinline]] void ReadOutputs(const GraphProto& proto, NameScope& scope) const {
    std::vector<Port> outputs;
    for (const ValueInfoProto& output : proto.output) {
      Port& port = outputs.emplace_back(ReadPort("output", output));
      port.value = scope.Find(*output.name).value_or(kNoValue);
      if (port.value == kNoValue) {
        Fail(ErrorKind::kInvalidModel, "nothing makes the output {}", Quote(port.name));
      }
    }
    scope.graph.SetOutputs(std::move(outputs));
    scope.graph.Order();  // throws if there is a cycle
  }

  Port ReadPort(std::string_view role, const ValueInfoProto& info) const {
    if (info.name->empty()) Fail(ErrorKind::kInvalidModel, "an {} of the graph has no name", role);
    if (options_.for_shapes) return {*info.name};
    return {*info.name, kNoValue,
            WithContext([&] { return Format("{} {}", role, Quote(*info.name)); },
                        [&] { return SymTensorFromProto(*info.type); })};
  }

  // `promised` are names that the scope has already, and that these nodes are to produce.
  void ReadNodes(const Repeated<NodeProto>& nodes, NameScope& scope,
                 std::unordered_set<std::string_view> promised) {
    if (++depth_ > kDeepestNesting) {
      Fail(ErrorKind::kInvalidModel, "subgraphs and functions nest more than {} deep",
           kDeepestNesting);
    }
    for (const NodeProto& node : nodes) {
      for (const std::string& name : node.output) {
        if (!name.empty() && promised.erase(name) == 0) scope.Define(name);
      }
    }
    if (!promised.empty()) {
      Fail(ErrorKind::kInvalidModel, "nothing makes the output {}", Quote(*promised.begin()));
    }
    for (const NodeProto& node : nodes) ReadNode(node, scope);
    --depth_;
  }

  void ReadNode(const NodeProto& proto, NameScope& scope) {
    // Counted again, since a graph that is passed to a function may be read any number of times.
    detail::CheckNodeCount(++nodes_read_);
    Operation::Spec spec = Operation::Spec::Of(proto);
    if (!spec.name.empty()) spec.name.insert(0, scope.frame.prefix);
    const std::string label = spec.name.empty() ? Format("a {} node", Quote(spec.key))
                                                : Format("node {}", Quote(spec.name));
    Node node;
    for (const std::string& name : proto.input) {
      const std::optional<ValueId> input = scope.Find(name);
      if (!input) {
        Fail(ErrorKind::kInvalidModel, "{} reads {}, which nothing defines", label, Quote(name));
      }
      spec.inputs[node.inputs.size()] = *input != kNoValue;
      node.inputs.push_back(*input);
    }
    for (const std::string& name : proto.output) node.outputs.push_back(*scope.Find(name));
    spec.attributes = ResolveAttributes(proto, scope.frame);

    if (const FunctionProto* function = functions_.Find(proto)) {
      if (!ReplacesFunction(spec.key, proto, scope.frame)) {
        return Inline(*function, spec, node, scope);
      }
    }
    spec.opset = OpsetOf(proto, scope.frame);
    if (detail::IsOpaque(spec.key, spec.opset, registry_.Find(spec.key, spec.opset))) {
      spec.attributes.push_back(detail::NamesNote(proto));
    }
    AddNode(std::move(spec), std::move(node), scope);
  }

  // A function stands in neither for a standard operator that this build has, nor for a kernel
  // that the user has registered.
  bool ReplacesFunction(const std::string& key, const NodeProto& call,
                        const CallFrame& frame) const {
    const bool standard = key == *call.op_type;
    if (!call.overload->empty() || (!standard && registry_.Find(key).kernel == nullptr)) {
      return false;
    }
    const int opset = OpsetOf(call, frame);
    const OpDefinition definition = registry_.Find(key, opset);
    return (standard && definition.schema != nullptr) ||
           detail::HasOutsideKernel(key, opset, definition);
  }

  std::shared_ptr<const Operation> MakeOperation(Operation::Spec spec) const {
    if (!options_.keep_faulty_nodes) return std::make_shared<Operation>(std::move(spec), registry_);
    try {
      return std::make_shared<Operation>(spec, registry_);
    } catch (const Error&) {
      return std::make_shared<Operation>(std::move(spec), Registry());
    }
  }

  void AddNode(Operation::Spec spec, Node node, NameScope& scope) {
    node.op = MakeOperation(std::move(spec));
    node.inputs.resize(node.op->input_count());
    node.outputs.resize(node.op->output_count());
    for (const auto& attribute : node.op->spec().attributes) {
      if (attribute->sparse_tensor.has_value()) sparse_allowance_.Spend(*attribute->sparse_tensor);
      if (!attribute->g.has_value()) continue;
      auto graph = std::make_shared<Graph>();
      NameScope inner{*graph, scope.frame, &scope};
      WithContext([&] { return Format("{}: {}", node.op->Describe(), Quote(*attribute->name)); },
                  [&] { ReadGraph(*attribute->g, inner); });
      node.subgraphs.push_back({*attribute->name, std::move(graph),
                                static_cast<int>(node.inputs.size()),
                                static_cast<int>(inner.captured.size())});
      node.inputs.append(inner.captured.begin(), inner.captured.end());
    }
    node.position = scope.graph.node_count();
    scope.graph.AddNode(std::move(node));
  }

  void Inline(const FunctionProto& function, const Operation::Spec& spec, const Node& call,
              NameScope& scope) {
    for (const CallFrame* frame = &scope.frame; frame != nullptr; frame = frame->caller) {
      if (frame->function == &function) {
        Fail(ErrorKind::kInvalidModel, "the function {} calls itself", Quote(spec.key));
      }
    }
    detail::CheckCallArity(function, call.inputs.size(), call.outputs.size());
    functions_.CountCopy(function);
    CallFrame frame{&scope.frame, &function, &function.opset_import, spec.attributes,
                    Format("{}#{}/", *function.name, nodes_read_)};
    for (size_t i = 0; i < function.attribute_proto.size(); ++i) {
      frame.arguments.push_back(ShareAttribute(function.attribute_proto, i));
    }
    NameScope body{scope.graph, frame};
    for (size_t i = 0; i < function.input.size(); ++i) {
      body.names[function.input[i]] = i < call.inputs.size() ? call.inputs[i] : kNoValue;
    }
    std::unordered_set<std::string_view> promised;
    for (size_t i = 0; i < call.outputs.size(); ++i) {
      if (call.outputs[i] == kNoValue) continue;
      const auto [known, added] = body.names.emplace(function.output[i], call.outputs[i]);
      if (added) {
        promised.insert(function.output[i]);
      } else {  // it returns an input, or one value twice
        AddNode({.key = "Identity", .inputs = {known->second != kNoValue}, .outputs = {true}},
                {.inputs = {known->second}, .outputs = {call.outputs[i]}}, body);
      }
    }
    WithContext([&] { return "function " + Quote(spec.key); },
                [&] { ReadNodes(function.node, body, std::move(promised)); });
  }

  // Puts the caller's value in place of each reference, and drops those that it has none for.
  Attributes ResolveAttributes(const NodeProto& node, const CallFrame& frame) {
    Attributes resolved;
    for (size_t i = 0; i < node.attribute.size(); ++i) {
      const AttributeProto& attribute = node.attribute[i];
      if (attribute.ref_attr_name->empty()) {
        resolved.push_back(ShareAttribute(node.attribute, i));
        continue;
      }
      if (frame.function == nullptr) {
        Fail(ErrorKind::kInvalidModel, "attribute {} refers to {}, but is not inside a function",
             Quote(*attribute.name), Quote(*attribute.ref_attr_name));
      }
      if (auto argument = detail::ResolveReference(attribute, frame.arguments)) {
        functions_.CountCopy(*argument);
        resolved.push_back(std::move(argument));
      }
    }
    return resolved;
  }

  int OpsetOf(const NodeProto& node, const CallFrame& frame) const {
    const std::string domain(node.domain->empty() ? kOnnxDomain : *node.domain);
    for (const auto* imports : {frame.opsets, &model_.opset_import}) {
      const int64_t version = detail::ImportedVersion(*imports, domain);
      if (version > NewestOpset(domain)) {
        Fail(ErrorKind::kUnsupported, "the model uses opset {} of {}, but Lampo knows up to {}",
             version, Quote(domain), NewestOpset(domain));
      }
      if (version > 0) return static_cast<int>(version);
    }
    // Files from before IR version 3 have no imports, and an unknown operator is reported later.
    const bool early = model_.ir_version.has_value() && *model_.ir_version < 3;
    if (early || registry_.Find(OpKey(domain, *node.op_type)).schema == nullptr) return 1;
    // onnxruntime's optimiser returns models without this import, and the domain has one version.
    if (domain == "com.microsoft") return 1;
    Fail(ErrorKind::kInvalidModel, "the model uses {}, but imports no opset of {}", *node.op_type,
         Quote(domain));
  }

  const ModelProto& model_;
  const Registry& registry_;
  GraphReadOptions options_;
  detail::FunctionTable functions_;
  detail::SparseAllowance sparse_allowance_;
  int depth_ = 0;
  int64_t nodes_read_ = 0;
};

}  // namespace

Graph GraphFromModel(const ModelProto& model, const Registry& registry,
                     const GraphReadOptions& options) {
  return ModelReader(model, registry, options).Read();
}

}  // namespace lampo
