#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "bindings/builder/builder.h"
#include "bindings/errors.h"
#include "bindings/interruptible.h"
#include "bindings/message_access.h"
#include "bindings/text.h"
#include "bindings/values.h"
#include "bindings/without_gil.h"
#include "lampo/builder/output_count.h"
#include "lampo/runtime/node_kernel.h"
#include "lampo/runtime/run_node.h"

namespace lampo::python {
namespace {

ThreadPool& EagerPool() {
  // Never destroyed, since a daemon thread may be using it at exit.
  static auto* const pool = new ThreadPool(0);
  return *pool;
}

const OpSchema& SchemaOfNode(const NodeProto& node, int opset) {
  const std::string key = OpKey(*node.domain, *node.op_type);
  const OpSchema* schema = Registry::Global().Find(key, opset).schema;
  if (schema == nullptr) Fail("there is no operator {} at opset {}", Quote(key), opset);
  return *schema;
}

// A dict's values have no dtype: they are read as the first type that the input takes and they fit.
ValueType TypeOfDict(const nb::dict& map, const TypeSet& allowed) {
  std::vector<ValueForm> forms = {ValueForm::kInt64Map, ValueForm::kStringMap};
  std::vector<DataType> dtypes = {kInt64, kFloat32, kFloat64};
  for (const auto& [key, value] : map) {
    forms = {PyUnicode_Check(key.ptr()) ? ValueForm::kStringMap : ValueForm::kInt64Map};
    if (PyIndex_Check(value.ptr())) continue;
    dtypes = {kFloat32, kFloat64};
    if (PyUnicode_Check(value.ptr())) dtypes = {kString};
  }
  for (const ValueForm form : forms) {
    for (const DataType dtype : dtypes) {
      if (allowed.Contains({form, dtype})) return {form, dtype};
    }
  }
  return {forms[0], dtypes[0]};
}

// An empty list takes the element type of the first array among the inputs.
DataType TypeOfItems(nb::handle list, const nb::list& inputs, Lenders& lenders) {
  for (const nb::handle candidates : {list, nb::handle(inputs)}) {
    for (const nb::handle item : candidates) {
      if (IsArray(item)) return TensorFromArray(item, lenders).dtype();
    }
  }
  return kFloat32;
}

// Each input is None, an array, a list of arrays or a dict.
std::vector<Value> EagerInputs(const OpSchema& schema, const nb::list& inputs, Lenders& lenders) {
  std::vector<Value> values;
  for (const nb::handle input : inputs) {
    const auto index = static_cast<int>(values.size());
    Value& value = values.emplace_back();
    if (input.is_none()) continue;
    ValueType type;
    if (nb::isinstance<nb::list>(input)) {
      type = {ValueForm::kSequence, TypeOfItems(input, inputs, lenders)};
    } else if (nb::isinstance<nb::dict>(input)) {
      const bool declared = schema.input_arity < 0 || index < schema.input_arity;
      type = TypeOfDict(nb::borrow<nb::dict>(input),
                        declared ? schema.InputAt(index).types : TypeSet());
    }
    value = WithContext([&] { return Format("{}: input {}", schema.key(), index); },
                        [&] { return ValueFromPython(input, type, lenders); });
  }
  return values;
}

// The names in a node that runs at once mean nothing to the caller, so messages leave them out.
std::shared_ptr<const Operation> EagerOperation(const NodeProto& node, int opset) {
  Operation::Spec spec = Operation::Spec::Of(node);
  spec.opset = opset;
  spec.first_output.clear();
  for (const AttributeProto& attribute : node.attribute) {
    spec.attributes.push_back(std::make_shared<const AttributeProto>(attribute));
  }
  return std::make_shared<const Operation>(std::move(spec), Registry::Global());
}

int UsualCount(nb::handle message, int opset, const nb::list& inputs) {
  const auto node = MessageFromPython<NodeProto>(message);
  const OpSchema& schema = SchemaOfNode(*node, opset);
  Lenders lenders;
  std::vector<SymTensor> known;
  if (schema.output_arity < 0) {
    for (const Value& value : EagerInputs(schema, inputs, lenders)) {
      known.push_back(value.defined() ? SymTensor::Of(value) : SymTensor());
    }
  }
  return lampo::detail::UsualOutputCount(schema, *node, known);
}

// None unless the one output is the first input under another shape.
nb::object ShapeOfView(nb::handle message, int opset, const nb::list& inputs) {
  const auto node = MessageFromPython<NodeProto>(message);
  if (!SchemaOfNode(*node, opset).view || node->output.size() != 1) return nb::none();
  const auto op = EagerOperation(*node, opset);
  Lenders lenders;
  const std::vector<Value> values = EagerInputs(*op->schema(), inputs, lenders);
  std::vector<const Value*> read(values.size());
  for (size_t i = 0; i < read.size(); ++i) read[i] = values[i].defined() ? &values[i] : nullptr;
  const Tensor output = WithContext([&] { return op->Describe(); },
                                    [&] { return NodeKernel(op).Infer(read, 1).outputs[0]; });
  if (!output.defined() || output.dtype() != values[0].tensor().dtype()) return nb::none();
  nb::list shape;
  for (const int64_t size : output.shape()) shape.append(size);
  return shape;
}

// A result is None if it went straight into its target. If the kernel fails after it may have
// written to some, `damaged` gets their places.
nb::list EvaluateAtOnce(nb::handle message, int opset, const nb::list& inputs,
                        const nb::list& targets, nb::list damaged) {
  const auto node = MessageFromPython<NodeProto>(message);
  Lenders lenders;
  const std::vector<Value> values = EagerInputs(SchemaOfNode(*node, opset), inputs, lenders);
  const auto op = EagerOperation(*node, opset);
  std::vector<Value> outputs(op->output_count());
  for (size_t i = 0; i < std::min(targets.size(), outputs.size()); ++i) {
    if (targets[i].is_none()) continue;
    Tensor target = TensorFromArray(targets[i], lenders);
    if (!target.owner() && lenders.back().is(targets[i])) outputs[i] = std::move(target);
  }
  const auto is_target = [&](size_t i) {
    const Tensor& tensor = outputs[i].tensor();
    return i < targets.size() && !targets[i].is_none() && tensor.size() > 0 && !tensor.owner();
  };
  bool started = false;
  try {
    const Interruptible interruptible;
    const WithoutGil unlocked;  // Python has not yet seen the node, and so cannot change it
    if (lampo::detail::HasSubgraphs(*node)) {
      outputs = RunNode(*node, values, opset);
    } else {
      lampo::detail::EvaluateOrReplace(op, values, outputs, EagerPool(), started);
    }
  } catch (...) {
    for (size_t i = 0; started && i < outputs.size(); ++i) {
      if (is_target(i)) damaged.append(i);
    }
    throw;
  }
  nb::list results;
  for (size_t i = 0; i < outputs.size(); ++i) {
    Value& output = outputs[i];
    if (!output.defined() || is_target(i)) {
      results.append(nb::none());
      continue;
    }
    // A kernel may hand on an input or an attribute, which the caller must not be able to change.
    const bool alone = output.is_tensor() && output.tensor().owner().use_count() == 1;
    results.append(ValueToPython(alone ? output : output.Clone()));
  }
  return results;
}

}  // namespace

void BindEager(nb::module_& module) {
  // Schemas are never freed, so the address tells whether one has been replaced.
  module.def("schema_identity", [](nb::handle op_type, int opset, nb::handle domain) {
    const std::string key = OpKey(TextFromPython(domain), TextFromPython(op_type));
    return reinterpret_cast<uintptr_t>(Registry::Global().Find(key, opset).schema);
  });
  module.def("public_operators", [] {
    nb::list names;
    for (const OpSchema* schema : Registry::Global().Schemas()) {
      if (schema->internal || Registry::Global().Find(schema->key()).schema != schema) continue;
      names.append(nb::make_tuple(TextToPython(schema->domain), TextToPython(schema->name)));
    }
    return names;
  });
  module.def("usual_output_count", UsualCount);
  module.def("shape_of_view", ShapeOfView);
  module.def("evaluate", EvaluateAtOnce);
}

}  // namespace lampo::python
