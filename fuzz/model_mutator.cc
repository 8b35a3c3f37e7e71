#include "fuzz/model_mutator.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "fuzz/harness.h"
#include "fuzz/value_mutator.h"
#include "lampo/base/error.h"
#include "lampo/edit/prefix.h"
#include "lampo/graph/functions.h"
#include "lampo/op/registry.h"
#include "lampo/proto/descriptor.h"
#include "lampo/proto/makers.h"

namespace lampo::fuzz {
namespace {

template <typename List>
auto FindNamed(List& list, const std::string& name) {
  return std::find_if(list.begin(), list.end(), [&](auto& item) { return *item.name == name; });
}

// Each public method makes one change, or throws if the model has nothing of the kind.
class Mutator {
 public:
  Mutator(ModelProto& model, Random& random)
      : model_(model), graph_(model.graph.Mutable()), random_(random) {
    Collect(ModelProto::kType, model);
  }

  void ChangeAttribute() {
    NodeProto& node = Any<NodeProto>();
    const OpSchema* schema = SchemaOf(node);
    if (schema == nullptr || (!node.attribute.empty() && random_.OneIn(2))) {
      AttributeProto& attribute = AnyOf(node.attribute);
      if (random_.OneIn(8))
        return void(node.attribute.erase(FindNamed(node.attribute, *attribute.name)));
      return MutateAttribute(attribute, nullptr, random_);
    }
    const AttrSchema& wanted = AnyOf(schema->attributes);
    MutateAttribute(AttributeOf(node, wanted), &wanted, random_);
  }

  void ChangeTensor() {
    TensorProto& tensor = Any<TensorProto>();
    MutateTensor(tensor, random_);
    Redeclare(tensor);
  }

  // Axes of one length mostly belong together, so the model stays valid.
  void ChangeSizeEverywhere() {
    const int64_t from = AnyOf(Any<TensorProto>().dims);
    const int64_t to = random_.Size();
    for (TensorProto& tensor : graph_.initializer) {
      Shape shape(tensor.dims.begin(), tensor.dims.end());
      std::replace(shape.begin(), shape.end(), from, to);
      if (Accepts([&] { Resize(tensor, shape); })) Redeclare(tensor);
    }
  }

  // With one size 0, another may be vast although no tensor holds anything.
  void MakeEmptyButVast() {
    const std::vector<int64_t>& dims = Any<TensorProto>().dims;
    const int64_t emptied = AnyOf(dims);
    const int64_t enlarged = AnyOf(dims);
    const int64_t vast = int64_t{1} << (30 + random_.Below(33));
    for (TensorProto& tensor : graph_.initializer) {
      Shape shape(tensor.dims.begin(), tensor.dims.end());
      if (std::count(shape.begin(), shape.end(), emptied) == 0) continue;
      for (int64_t& dim : shape) dim = dim == emptied ? 0 : dim == enlarged ? vast : dim;
      if (Accepts([&] { Resize(tensor, shape); })) Redeclare(tensor);
    }
  }

  void ChangeTypeEverywhere() {
    const int32_t from = *Any<TensorProto>().data_type;
    const DataType to = AnyElementType(random_);
    for (TensorProto& tensor : graph_.initializer) {
      if (*tensor.data_type == from && Accepts([&] { Retype(tensor, to); })) Redeclare(tensor);
    }
  }

  void ChangeDeclaration() {
    auto& declared = Any<TypeProto::Tensor>();
    const int64_t way = random_.Below(8);
    if (way == 0) return declared.shape.reset();
    if (way == 1) return void(declared.elem_type = static_cast<int32_t>(AnyElementType(random_)));
    Repeated<TensorShapeProto::Dimension>& dims = declared.shape.Mutable().dim;
    if (way == 2) return dims.push_back(DeclaredDim(random_.Size()).proto);
    static constexpr const char* kNames[] = {"",    "a",    "b",      "a + 1",
                                             "a*b", "a//0", "a=2..1", "0..3"};
    TensorShapeProto::Dimension& dim = AnyOf(dims);
    dim = way == 3 ? DeclaredDim(random_.Integer(*dim.dim_value)).proto
                   : DeclaredDim(random_.Among(kNames)).proto;
  }

  // A constant input is folded, packed and matched by rules; one that is fed is not.
  void ToggleConstant() {
    const TensorProto& tensor = AnyOf(graph_.initializer);
    const auto input = FindNamed(graph_.input, *tensor.name);
    if (input != graph_.input.end()) return void(graph_.input.erase(input));
    graph_.input.push_back(MakeTensorValueInfo(*tensor.name, *tensor.data_type, tensor.dims));
  }

  void MakeWeights() {
    const size_t fed = random_.OneIn(4) ? 0 : 1;
    while (graph_.input.size() > fed &&
           FindNamed(graph_.initializer, *graph_.input.back().name) != graph_.initializer.end()) {
      graph_.input.pop_back();
    }
  }

  void ChangeOpset() {
    auto& opset = Any<OperatorSetIdProto>();
    opset.version = random_.OneIn(8) ? random_.Integer(*opset.version)
                                     : 1 + random_.Below(std::min(NewestOpset(*opset.domain), 30));
    for (NodeProto& node : graph_.node) FitAttributes(node);
  }

  void ChangeOperator() {
    NodeProto& node = Any<NodeProto>();
    const OpSchema* schema = &AnySchema();
    for (int tries = 0; tries < 8 && std::ssize(node.input) < schema->min_inputs; ++tries) {
      schema = &AnySchema();
    }
    Become(node, *schema);
  }

  void AddNode() {
    NodeProto node = MakeNode("", {*AnyOf(graph_.output).name}, {FreshName()});
    Become(node, AnySchema());
    graph_.output.Add().name = node.output[0];
    graph_.node.push_back(std::move(node));
  }

  void Rewire() {
    NodeProto& node = Any<NodeProto>();
    const int64_t way = random_.Below(8);
    if (way == 0) return node.input.resize(random_.Below(node.input.size() + 1));
    if (way < 3) return node.input.push_back(NewInput(SchemaOf(node), node.input.size()));
    std::string& input = AnyOf(node.input);
    if (way == 3) return input.clear();
    NodeProto& other = Any<NodeProto>();
    input = AnyOf(way < 6 ? other.input : other.output);
  }

  void ChangeOutputs() {
    NodeProto& node = Any<NodeProto>();
    const int64_t way = random_.Below(4);
    if (way == 0) node.output.push_back(FreshName());
    std::string& output = way == 0 ? node.output.back() : AnyOf(node.output);
    const auto port = FindNamed(graph_.output, output);
    if (port == graph_.output.end()) return void(graph_.output.Add().name = output);
    graph_.output.erase(port);
    if (way == 1) output.clear();
    if (way == 2 && output == node.output.back()) node.output.pop_back();
  }

  // Knows nothing of ONNX, and so reaches what the others do not.
  void ChangeAnyField() {
    auto kind = messages_.begin();
    std::advance(kind, random_.Below(messages_.size()));
    const MessageType& type = *kind->second.type;
    Message& message = *AnyOf(kind->second.all);
    const Field& field = AnyOf(type.fields);
    if (random_.OneIn(3)) return ClearField(field, message);
    VisitField(field, message, [&]<typename Holder>(Holder& holder) {
      if constexpr (std::is_same_v<Holder, AnyRepeated>) {
        auto& slots = holder.slots();
        auto& slot = AnyOf(slots);
        if (random_.OneIn(2)) return slots.push_back(field.message_type->clone(*slot));
        std::swap(slot, slots.back());
        if (random_.OneIn(2)) slots.pop_back();
      } else if constexpr (std::is_same_v<Holder, std::vector<int64_t>>) {
        int64_t& number = AnyOf(holder);
        number = random_.Integer(number);
      } else if constexpr (std::is_same_v<Holder, Optional<int64_t>>) {
        holder = random_.Integer(*holder);
      } else if constexpr (std::is_same_v<Holder, Optional<int32_t>>) {
        holder = static_cast<int32_t>(random_.Below(kDataTypeCount + 2) - 1);
      } else if constexpr (std::is_same_v<Holder, Optional<std::string>>) {
        holder = std::string(*Any<NodeProto>().op_type);
      }
    });
  }

 private:
  struct Messages {
    const MessageType* type = nullptr;
    std::vector<Message*> all;
  };

  void Collect(const MessageType& type, Message& message) {
    Messages& kind = messages_[type.name];
    kind.type = &type;
    kind.all.push_back(&message);
    for (const Field& field : type.fields) {
      for (const auto& inner : MessagesIn(field, message)) Collect(*field.message_type, *inner);
    }
  }

  template <typename List>
  auto AnyOf(List& list) -> decltype(list[0]) {
    if (list.empty()) Fail("there is nothing to choose from");
    return random_.Among(list);
  }

  template <typename T>
  T& Any() {
    return static_cast<T&>(*AnyOf(messages_[T::kType.name].all));
  }

  const OpSchema& AnySchema() {
    static const std::vector<const OpSchema*> schemas = Registry::Global().Schemas();
    return *random_.Among(schemas);
  }

  const OpSchema* SchemaOf(const NodeProto& node) const {
    const int64_t opset = detail::ImportedVersion(model_.opset_import, *node.domain);
    const auto version = static_cast<int>(std::min<int64_t>(opset, INT32_MAX));
    return Registry::Global().Find(OpKey(*node.domain, *node.op_type), version).schema;
  }

  std::string FreshName() { return Format("v{}", random_.Below(1'000'000)); }

  static AttributeProto& AttributeOf(NodeProto& node, const AttrSchema& schema) {
    const auto found = FindNamed(node.attribute, schema.name);
    if (found != node.attribute.end()) return *found;
    AttributeProto& added = node.attribute.Add();
    if (schema.default_value) added = *schema.default_value;
    added.name = schema.name;
    added.type = static_cast<AttributeProto::AttributeType>(schema.type);
    return added;
  }

  // Drops the attributes that the operator does not know, and adds those that it requires.
  void FitAttributes(NodeProto& node) {
    const OpSchema* schema = SchemaOf(node);
    if (schema == nullptr) return;
    Repeated<AttributeProto> given = std::exchange(node.attribute, {});
    for (const AttrSchema& known : schema->attributes) {
      if (const auto found = FindNamed(given, known.name); found != given.end()) {
        node.attribute.push_back(std::move(*found));
      } else if (known.required) {
        MutateAttribute(AttributeOf(node, known), &known, random_);
      }
    }
  }

  void Become(NodeProto& node, const OpSchema& schema) {
    node.op_type = schema.name;
    node.domain = schema.domain;
    if (detail::ImportedVersion(model_.opset_import, schema.domain) == 0) {
      OperatorSetIdProto& opset = model_.opset_import.Add();
      opset.domain = schema.domain;
      opset.version = schema.since_version;
    }
    if (schema.input_arity >= 0 && std::ssize(node.input) > schema.input_arity) {
      node.input.resize(schema.input_arity);
    }
    while (std::ssize(node.input) < schema.min_inputs) {
      node.input.push_back(NewInput(&schema, node.input.size()));
    }
    while (std::ssize(node.output) < schema.min_outputs) node.output.push_back(FreshName());
    FitAttributes(node);
  }

  std::string NewInput(const OpSchema* schema, size_t position) {
    DataType dtype = kFloat32;
    if (schema != nullptr && !schema->inputs.empty()) {
      const TypeSet& types = schema->InputAt(static_cast<int>(position)).types;
      const std::vector<ValueType> members = types.Members();
      if (!types.Contains(dtype) || random_.OneIn(4)) dtype = AnyOf(members).dtype;
    }
    TensorProto tensor = AnyTensor(dtype, random_);
    tensor.name = FreshName();
    graph_.initializer.push_back(std::move(tensor));
    return *graph_.initializer.back().name;
  }

  // Makes the input that a tensor feeds agree with it again. The outputs may now be anything.
  void Redeclare(const TensorProto& tensor) {
    for (ValueInfoProto& output : graph_.output) output.type.reset();
    const auto input = FindNamed(graph_.input, *tensor.name);
    if (input == graph_.input.end()) return;
    TypeProto::Tensor& declared = input->type.Mutable().tensor_type.Mutable();
    declared.elem_type = *tensor.data_type;
    if (!declared.shape.has_value()) return;
    Repeated<TensorShapeProto::Dimension>& dims = declared.shape.Mutable().dim;
    while (dims.size() > tensor.dims.size()) dims.pop_back();
    for (size_t axis = 0; axis < tensor.dims.size(); ++axis) {
      if (axis == dims.size()) dims.Add().dim_value = 0;
      if (dims[axis].dim_value.has_value()) dims[axis].dim_value = tensor.dims[axis];
    }
  }

  ModelProto& model_;
  GraphProto& graph_;
  Random& random_;
  std::map<std::string_view, Messages> messages_;
};

struct Change {
  int weight;
  void (Mutator::*make)();
};

constexpr Change kChanges[] = {{10, &Mutator::ChangeAttribute},
                               {10, &Mutator::ChangeTensor},
                               {4, &Mutator::ChangeSizeEverywhere},
                               {4, &Mutator::MakeEmptyButVast},
                               {2, &Mutator::ChangeTypeEverywhere},
                               {2, &Mutator::ChangeDeclaration},
                               {2, &Mutator::ToggleConstant},
                               {2, &Mutator::MakeWeights},
                               {1, &Mutator::ChangeOpset},
                               {1, &Mutator::ChangeOperator},
                               {1, &Mutator::AddNode},
                               {3, &Mutator::Rewire},
                               {1, &Mutator::ChangeOutputs},
                               {1, &Mutator::ChangeAnyField}};

const Change& AnyChange(Random& random) {
  int total = 0;
  for (const Change& change : kChanges) total += change.weight;
  const Change* chosen = kChanges;
  for (int64_t rest = random.Below(total); rest >= chosen->weight; ++chosen) rest -= chosen->weight;
  return *chosen;
}

}  // namespace

void MutateModel(ModelProto& model, Random& random) {
  constexpr int kMostTries = 20;
  for (int tries = 0; tries < kMostTries; ++tries) {
    const bool changed = Accepts([&] { (Mutator(model, random).*AnyChange(random).make)(); });
    if (changed && random.OneIn(2)) return;
  }
}

void Append(ModelProto& model, ModelProto other, Random& random) {
  GraphProto& graph = model.graph.Mutable();
  GraphProto& added = other.graph.Mutable();
  if (graph.output.empty() || added.input.empty()) return;
  if (!Accepts([&] { AddPrefix(added, Format("m{}", random.Below(1000))); })) return;
  const std::string joint = *added.input.front().name;
  added.input.erase(added.input.begin());
  const auto data = FindNamed(added.initializer, joint);
  if (data != added.initializer.end()) added.initializer.erase(data);
  graph.node.push_back(MakeNode("Identity", {*graph.output.back().name}, {joint}));
  graph.output.pop_back();
  const auto extend = [](AnyRepeated& list, const AnyRepeated& more) {
    list.slots().insert(list.slots().end(), more.slots().begin(), more.slots().end());
  };
  extend(graph.node, added.node);
  extend(graph.input, added.input);
  extend(graph.output, added.output);
  extend(graph.initializer, added.initializer);
  extend(model.functions, other.functions);
  for (const OperatorSetIdProto& opset : other.opset_import) {
    if (detail::ImportedVersion(model.opset_import, *opset.domain) == 0) {
      model.opset_import.push_back(opset);
    }
  }
}

}  // namespace lampo::fuzz
