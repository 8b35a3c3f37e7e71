#include "lampo/edit/inliner.h"

#include <algorithm>
#include <utility>

#include "lampo/base/error.h"
#include "lampo/edit/called_functions.h"
#include "lampo/edit/names.h"
#include "lampo/edit/opset_converter.h"
#include "lampo/graph/functions.h"
#include "lampo/op/registry.h"
#include "lampo/proto/data_flow.h"
#include "lampo/proto/makers.h"

namespace lampo {
namespace {

using detail::ImportedVersion;

void SubstituteAttributes(Repeated<NodeProto>& nodes, const Attributes& arguments,
                          detail::FunctionTable& functions) {
  for (NodeProto& node : nodes) {
    // Subgraphs go first, since references inside a graph that the caller passes are the caller's.
    detail::EditEachSubgraph(
        node, [&](GraphProto& g) { SubstituteAttributes(g.node, arguments, functions); });
    for (AttributeProto& attribute : std::exchange(node.attribute, {})) {
      if (attribute.ref_attr_name->empty()) {
        node.attribute.push_back(std::move(attribute));
      } else if (const auto argument = detail::ResolveReference(attribute, arguments)) {
        functions.CountCopy(*argument);
        node.attribute.push_back(*argument);
      }
    }
  }
}

// Inside a function, a call may hand on an attribute that turns out to be absent. Only a call can
// then fall back on the callee's default.
bool MayFallBackOnDefault(const NodeProto& call, const FunctionProto& function) {
  for (const AttributeProto& given : call.attribute) {
    for (const AttributeProto& fallback : function.attribute_proto) {
      if (!given.ref_attr_name->empty() && *given.name == *fallback.name) return true;
    }
  }
  return false;
}

// Inlines into one graph or one function.
class Inliner {
 public:
  Inliner(detail::FunctionTable& functions, const InlineOptions& options,
          Repeated<OperatorSetIdProto>& imports)
      : functions_(functions), options_(options), imports_(imports) {}

  void Rewrite(Repeated<NodeProto>& nodes, Repeated<ValueInfoProto>& declared, int depth = 0) {
    if (depth > detail::kDeepestNesting) {
      Fail(ErrorKind::kInvalidModel, "subgraphs and functions nest more than {} deep",
           detail::kDeepestNesting);
    }
    Repeated<NodeProto> original = std::exchange(nodes, {});
    for (size_t i = 0; i < original.size(); ++i) {
      NodeProto& node = original[i];
      const FunctionProto* function = functions_.Find(node);
      if (function == nullptr || !ShouldInline(node, *function)) {
        detail::EditEachSubgraph(node,
                                 [&](GraphProto& g) { Rewrite(g.node, g.value_info, depth + 1); });
        nodes.slots().push_back(original.slots()[i]);
        continue;
      }
      Repeated<NodeProto> body = Instantiate(node, *function, declared);
      Rewrite(body, declared, depth + 1);
      nodes.slots().insert(nodes.slots().end(), body.slots().begin(), body.slots().end());
    }
  }

  detail::FreshNames names;

 private:
  const OpSchema* SchemaIn(const Repeated<OperatorSetIdProto>& imports,
                           const NodeProto& node) const {
    int64_t opset = ImportedVersion(imports, *node.domain);
    if (opset == 0) opset = ImportedVersion(imports_, *node.domain);
    const auto version = static_cast<int>(std::min<int64_t>(opset, INT32_MAX));
    return Registry::Global().Find(OpKey(*node.domain, *node.op_type), version).schema;
  }

  bool ShouldInline(const NodeProto& call, const FunctionProto& function) const {
    if (options_.select && !options_.select(function)) return false;
    // As in a session, a function cannot stand in for a standard operator.
    const bool standard = OpKey(*call.domain, "").empty() && call.overload->empty();
    if (standard && SchemaIn(imports_, call) != nullptr) return false;
    bool same_operators = true;
    detail::ForEachNestedNode(function.node, [&](const NodeProto& node) {
      if (ImportedVersion(imports_, *node.domain) == 0) return;
      if (options_.convert_opsets && OpKey(*node.domain, "").empty()) return;
      same_operators &= SchemaIn(function.opset_import, node) == SchemaIn(imports_, node);
    });
    return same_operators && !MayFallBackOnDefault(call, function);
  }

  Repeated<NodeProto> Instantiate(const NodeProto& call, const FunctionProto& function,
                                  Repeated<ValueInfoProto>& declared) {
    detail::CheckCallArity(function, call.input.size(), call.output.size());
    detail::CheckNodeCount(nodes_added_ + functions_.ExpandedSize(function));
    functions_.CountCopy(function);
    Repeated<NodeProto> body = function.node;
    detail::NameMap values;
    for (size_t i = 0; i < function.input.size(); ++i) {
      values[function.input[i]] = i < call.input.size() ? call.input[i] : "";
    }
    std::vector<NodeProto> copies;  // for a function that returns an input, or one value twice
    for (size_t i = 0; i < call.output.size(); ++i) {
      if (call.output[i].empty()) continue;
      const auto [known, added] = values.emplace(function.output[i], call.output[i]);
      if (!added) copies.push_back(MakeNode("Identity", {known->second}, {call.output[i]}));
    }
    NameLocalValues(function, values, declared);

    const auto fresh = [&](const std::string& name) { return names.Make(name); };
    const detail::Renamer renamer{values, fresh};
    for (NodeProto& node : body) renamer.Apply(node);
    detail::EditEachNestedNode(body, [&](NodeProto& node) {
      if (!node.name->empty()) node.name = names.Make(*node.name);
    });
    NodeProto defaults{.attribute = function.attribute_proto};
    renamer.Apply(defaults);
    Attributes arguments = detail::ShareAttributes(call.attribute);
    for (auto& fallback : detail::ShareAttributes(defaults.attribute))
      arguments.push_back(fallback);
    SubstituteAttributes(body, arguments, functions_);
    detail::ForEachNestedNode(body, [&](const NodeProto&) { ++nodes_added_; });

    for (const OperatorSetIdProto& opset : function.opset_import) {
      if (ImportedVersion(imports_, *opset.domain) == 0) imports_.push_back(opset);
    }
    if (const int64_t opset = ImportedVersion(function.opset_import, ""); opset != 0) {
      WithContext(
          [&] { return "function " + Quote(OpKey(*function.domain, *function.name)); },
          [&] { detail::ConvertNodes(body, opset, ImportedVersion(imports_, ""), {}, names); });
    }
    for (NodeProto& copy : copies) body.push_back(std::move(copy));
    return body;
  }

  void NameLocalValues(const FunctionProto& function, detail::NameMap& values,
                       Repeated<ValueInfoProto>& declared) {
    detail::NameMap locals;
    for (const NodeProto& node : function.node) {
      for (const std::string& name : node.output) {
        if (!name.empty() && !values.contains(name)) locals[name] = values[name] = names.Make(name);
      }
    }
    for (ValueInfoProto info : function.value_info) {
      const auto local = locals.find(*info.name);
      if (local == locals.end()) continue;
      info.name = local->second;
      // A function's symbols stand for other sizes in each call.
      if (info.type->tensor_type->shape.has_value()) {
        auto& dims = info.type.Mutable().tensor_type.Mutable().shape.Mutable().dim;
        for (TensorShapeProto::Dimension& dim : dims) dim.dim_param.reset();
      }
      declared.push_back(std::move(info));
    }
  }

  detail::FunctionTable& functions_;
  const InlineOptions& options_;
  Repeated<OperatorSetIdProto>& imports_;
  int64_t nodes_added_ = 0;
};

}  // namespace

ModelProto InlineFunctions(ModelProto model, const InlineOptions& options) {
  if (model.functions.empty()) return model;
  const Repeated<FunctionProto> originals = model.functions;
  detail::FunctionTable functions(originals);
  for (const FunctionProto& function : originals) functions.ExpandedSize(function);

  GraphProto& graph = model.graph.Mutable();
  Inliner in_graph(functions, options, model.opset_import);
  in_graph.names.Avoid(graph);
  in_graph.Rewrite(graph.node, graph.value_info);

  const auto unselected = [&](const FunctionProto& function) {
    return options.select && !options.select(function);
  };
  detail::RemoveUncalledFunctions(model, unselected);
  for (FunctionProto& function : model.functions) {
    Inliner in_function(functions, options, function.opset_import);
    in_function.names.Avoid(function.node);
    for (const std::string& name : function.input) in_function.names.Avoid(name);
    in_function.Rewrite(function.node, function.value_info);
  }
  detail::RemoveUncalledFunctions(model, unselected);
  return model;
}

}  // namespace lampo
