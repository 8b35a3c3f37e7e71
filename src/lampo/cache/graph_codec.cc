#include "lampo/cache/graph_codec.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "lampo/base/error.h"
#include "lampo/cache/encoding.h"
#include "lampo/proto/messages.h"
#include "lampo/proto/wire.h"
#include "lampo/symbolic/dim_table.h"

namespace lampo::cache {
namespace {

// Copying a constant this small costs less than touching a page for it.
constexpr int64_t kLargestInlineConstant = 4096;

// Where the elements of a constant are.
enum Elements : uint8_t { kNoConstant, kInSource, kInText, kApart, kElementsEnd };

std::span<const std::byte> ElementsOf(const Tensor& tensor) {
  return {tensor.bytes(), static_cast<size_t>(tensor.byte_size())};
}

// What the ids in a saved graph rest on. One model need not always give the same graph: autocast
// converts a weight in memory, but leaves one in a mapped file to a Cast.
Digest DigestOfWiring(const Graph& source) {
  Encoder wiring;
  for (ValueId id = 0; id < source.value_count(); ++id) {
    wiring.Number(static_cast<int64_t>(source.value(id).info.constant.dtype()));
    wiring.Number(source.value(id).info.constant.size());
  }
  for (NodeId id = 0; id < source.node_count(); ++id) {
    wiring.Text(source.node(id).op->key());
    wiring.Numbers(source.node(id).inputs);
    wiring.Numbers(source.node(id).outputs);
  }
  return DigestOf(wiring.encoded());
}

class GraphWriter {
 public:
  GraphWriter(const Graph& graph, const Graph& source) : graph_(graph) {
    out_.Hash(DigestOfWiring(source));
    for (ValueId id = 0; id < source.value_count(); ++id) {
      const Tensor& constant = source.value(id).info.constant;
      if (constant.defined()) source_values_.emplace(IdentityOf(constant), id);
    }
    for (NodeId id = 0; id < source.node_count(); ++id) {
      source_nodes_.emplace(source.node(id).op.get(), id);
      const std::vector<Subgraph>& subgraphs = source.node(id).subgraphs;
      for (size_t i = 0; i < subgraphs.size(); ++i) {
        source_subgraphs_.emplace(subgraphs[i].graph.get(), std::pair(id, i));
      }
    }
  }

  EncodedGraph Write() {
    const std::vector<ValueId> values = NumberValues();
    std::vector<NodeId> nodes;
    std::vector<NodeId> node_ids(graph_.node_count(), kNoNode);
    for (NodeId id = 0; id < graph_.node_count(); ++id) {
      if (graph_.node(id).removed) continue;
      node_ids[id] = static_cast<NodeId>(nodes.size());
      nodes.push_back(id);
    }
    out_.Count(values.size());
    for (const ValueId id : values) {
      out_.Text(graph_.value(id).name);
      WriteInfo(graph_.value(id).info);
    }
    out_.Count(nodes.size());
    for (const NodeId id : nodes) WriteNode(graph_.node(id));
    for (const ValueId id : values) {
      for (const NodeId reader : graph_.value(id).consumers) out_.Number(node_ids[reader]);
    }
    for (const auto* ports : {&graph_.inputs, &graph_.defaulted_inputs, &graph_.outputs()}) {
      out_.Count(ports->size());
      for (const Port& port : *ports) out_.Number(value_ids_[port.value]);
    }
    out_.Count(graph_.guards.size());
    for (const Condition& guard : graph_.guards) {
      out_.Number(static_cast<int64_t>(guard.relation));
      out_.Number(dims_.Add(guard.a));
      out_.Number(dims_.Add(guard.b));
    }

    Encoder table;
    const std::vector<detail::DimRow> rows = dims_.Rows();
    table.Count(rows.size());
    for (const detail::DimRow& row : rows) {
      table.Numbers(row.numbers);
      table.Numbers(row.operands);
      table.Text(row.name);
    }
    return {table.encoded() + out_.encoded(), std::move(constants_)};
  }

 private:
  using Identity = std::tuple<const std::byte*, int64_t, DataType>;
  static Identity IdentityOf(const Tensor& tensor) {
    return {tensor.bytes(), tensor.size(), tensor.dtype()};
  }

  std::vector<ValueId> NumberValues() {
    std::vector<bool> is_port(graph_.value_count());
    for (const auto* ports : {&graph_.inputs, &graph_.defaulted_inputs}) {
      for (const Port& port : *ports) is_port[port.value] = true;
    }
    std::vector<ValueId> kept;
    value_ids_.assign(graph_.value_count(), kNoValue);
    for (ValueId id = 0; id < graph_.value_count(); ++id) {
      const GraphValue& value = graph_.value(id);
      if (!is_port[id] && !value.used() && value.producer == kNoNode) continue;
      value_ids_[id] = static_cast<ValueId>(kept.size());
      kept.push_back(id);
    }
    return kept;
  }

  void WriteDims(const std::optional<SymShape>& dims) {
    out_.Number(dims.has_value());
    if (!dims) return;
    out_.Count(dims->size());
    for (const SymDim& dim : *dims) out_.Number(dims_.Add(dim));
  }

  void WriteInfo(const SymTensor& info) {
    out_.Number(static_cast<int64_t>(info.type.form));
    out_.Number(static_cast<int64_t>(info.type.dtype));
    WriteDims(info.shape);
    WriteDims(info.elements);
    WriteConstant(info.constant);
  }

  void WriteConstant(const Tensor& constant) {
    if (!constant.defined()) return out_.Number(kNoConstant);
    const auto shared = source_values_.find(IdentityOf(constant));
    const bool small = constant.byte_size() <= kLargestInlineConstant;
    const Elements place = shared != source_values_.end()         ? kInSource
                           : small || constant.dtype() == kString ? kInText
                                                                  : kApart;
    out_.Number(place);
    out_.Number(static_cast<int64_t>(constant.dtype()));
    out_.Numbers(constant.shape());
    if (place == kInSource) {
      out_.Number(shared->second);
    } else if (place == kApart) {
      const auto [entry, added] = apart_.emplace(IdentityOf(constant), constants_.size());
      if (added) constants_.emplace_back(ElementsOf(constant), constant.owner());
      out_.Count(entry->second);
    } else if (constant.dtype() == kString) {
      for (const std::string& text : constant.Span<std::string>()) out_.Text(text);
    } else {
      out_.Text(Bytes(ElementsOf(constant), nullptr).view());
    }
  }

  void WriteOperation(const Operation& op) {
    const auto shared = source_nodes_.find(&op);
    out_.Number(shared != source_nodes_.end() ? shared->second : kNoNode);
    if (shared != source_nodes_.end()) return;
    const Operation::Spec& spec = op.spec();
    out_.Text(spec.key);
    out_.Number(spec.opset);
    out_.Count(spec.attributes.size());
    for (const auto& attribute : spec.attributes) out_.Text(SerializeMessage(*attribute));
    out_.Numbers(spec.inputs);
    out_.Numbers(spec.outputs);
    out_.Text(spec.name);
    out_.Text(spec.first_output);
  }

  void WriteNode(const Node& node) {
    WriteOperation(*node.op);
    for (const ValueIds* ids : {&node.inputs, &node.outputs}) {
      out_.Count(ids->size());
      for (const ValueId id : *ids) out_.Number(id == kNoValue ? kNoValue : value_ids_[id]);
    }
    out_.Number(node.position);
    out_.Number(node.deferred);
    out_.Count(node.subgraphs.size());
    for (const Subgraph& subgraph : node.subgraphs) {
      const auto shared = source_subgraphs_.find(subgraph.graph.get());
      if (shared == source_subgraphs_.end()) {
        Fail(ErrorKind::kUnsupported, "a rule has replaced a subgraph of {}", node.op->Describe());
      }
      out_.Number(shared->second.first);
      out_.Count(shared->second.second);
      out_.Text(subgraph.attribute);
      out_.Number(subgraph.first_capture);
      out_.Count(subgraph.input_info.size());
      for (const SymTensor& info : subgraph.input_info) WriteInfo(info);
    }
  }

  const Graph& graph_;
  std::map<Identity, ValueId> source_values_;
  std::unordered_map<const Operation*, NodeId> source_nodes_;
  std::unordered_map<const Graph*, std::pair<NodeId, size_t>> source_subgraphs_;
  std::vector<ValueId> value_ids_;
  std::map<Identity, size_t> apart_;
  std::vector<Bytes> constants_;
  detail::DimTable dims_;
  Encoder out_;
};

class GraphReader {
 public:
  GraphReader(const Bytes& text, std::span<const Bytes> constants, const Graph& source,
              const Registry& registry)
      : in_(text), constants_(constants), source_(source), registry_(registry) {}

  Graph Read() {
    std::vector<detail::DimRow> rows(in_.Count());
    for (detail::DimRow& row : rows) {
      row = {in_.Numbers<std::vector<int64_t>>(), in_.Numbers<std::vector<int64_t>>(), in_.Text()};
    }
    dims_ = detail::DimsFromRows(rows);
    if (in_.Hash() != DigestOfWiring(source_)) Fail("the graph to be optimised has changed");
    for (size_t count = in_.Count(); count > 0; --count) {
      std::string name = in_.Text();
      graph_.AddValue(std::move(name), ReadInfo());
    }
    std::vector<bool> produced(graph_.value_count());
    for (size_t count = in_.Count(); count > 0; --count) {
      for (const ValueId output : graph_.AddNode(ReadNode()).outputs) {
        if (output == kNoValue) continue;
        if (produced[output]) FailAsDamaged();
        produced[output] = true;
      }
    }
    for (ValueId id = 0; id < graph_.value_count(); ++id) {
      // Only their order is news.
      std::vector<NodeId>& readers = graph_.value(id).consumers;
      const std::vector<NodeId> sorted = readers;
      for (NodeId& reader : readers) reader = in_.Within(0, graph_.node_count());
      std::vector<NodeId> read = readers;
      std::sort(read.begin(), read.end());
      if (read != sorted) FailAsDamaged();
    }
    graph_.inputs = ReadPorts(source_.inputs);
    graph_.defaulted_inputs = ReadPorts(source_.defaulted_inputs);
    graph_.SetOutputs(ReadPorts(source_.outputs()));
    for (size_t count = in_.Count(); count > 0; --count) {
      const int relation = in_.Within(0, static_cast<int>(Relation::kBroadcastable) + 1);
      graph_.guards.push_back({static_cast<Relation>(relation), ReadDim(), ReadDim()});
    }
    return std::move(graph_);
  }

 private:
  SymDim ReadDim() { return dims_[in_.Within(0, std::ssize(dims_))]; }

  std::optional<SymShape> ReadDims() {
    if (!in_.Flag()) return std::nullopt;
    SymShape dims(in_.Count());
    for (SymDim& dim : dims) dim = ReadDim();
    return dims;
  }

  DataType ReadType() {
    const int code = in_.Within(0, INT32_MAX);
    return code == 0 ? kUndefined : DataTypeFromOnnx(code);
  }

  SymTensor ReadInfo() {
    SymTensor info;
    info.type.form = static_cast<ValueForm>(in_.Within(0, kValueFormCount));
    info.type.dtype = ReadType();
    info.shape = ReadDims();
    if (info.shape && info.shape->size() > kMaxRank) FailAsDamaged();
    info.elements = ReadDims();
    info.constant = ReadConstant();
    return info;
  }

  Tensor ReadConstant() {
    const int place = in_.Within(0, kElementsEnd);
    if (place == kNoConstant) return {};
    const DataType dtype = ReadType();
    const auto shape = in_.Numbers<Shape>();
    if (place == kInSource) {
      const Tensor& shared = source_.value(in_.Within(0, source_.value_count())).info.constant;
      if (shared.dtype() != dtype) FailAsDamaged();
      return shared.Reshaped(shape);
    }
    if (dtype == kString) {
      if (ElementCount(shape) > in_.left()) FailAsDamaged();
      Tensor texts(dtype, shape);
      std::generate_n(texts.MutableData<std::string>(), texts.size(), [&] { return in_.Text(); });
      return texts;
    }
    const Bytes bytes =
        place == kApart ? constants_[in_.Within(0, std::ssize(constants_))] : in_.Piece();
    const Tensor view = Tensor::Wrap(dtype, shape, bytes.data(), bytes.owner());
    if (view.byte_size() != static_cast<int64_t>(bytes.size())) FailAsDamaged();
    return place == kApart ? view : view.Clone();
  }

  std::shared_ptr<const Operation> ReadOperation() {
    const NodeId shared = in_.Within(kNoNode, source_.node_count());
    if (shared != kNoNode) return source_.node(shared).op;
    Operation::Spec spec;
    spec.key = in_.Text();
    spec.opset = static_cast<int>(in_.Number());
    for (size_t count = in_.Count(); count > 0; --count) {
      spec.attributes.push_back(
          std::make_shared<const AttributeProto>(ParseMessage<AttributeProto>(in_.Piece())));
    }
    spec.inputs = in_.Numbers<Operation::Presence>();
    spec.outputs = in_.Numbers<Operation::Presence>();
    spec.name = in_.Text();
    spec.first_output = in_.Text();
    return std::make_shared<const Operation>(std::move(spec), registry_);
  }

  Node ReadNode() {
    Node node{.op = ReadOperation()};
    for (ValueIds* ids : {&node.inputs, &node.outputs}) {
      ids->resize(in_.Count());
      for (ValueId& id : *ids) id = in_.Within(kNoValue, graph_.value_count());
    }
    if (std::ssize(node.inputs) < node.op->input_count() ||
        std::ssize(node.outputs) != node.op->output_count()) {
      FailAsDamaged();
    }
    node.position = static_cast<int>(in_.Number());
    node.deferred = in_.Flag();
    node.subgraphs.resize(in_.Count());
    for (Subgraph& subgraph : node.subgraphs) {
      const auto& shared = source_.node(in_.Within(0, source_.node_count())).subgraphs;
      subgraph = shared[in_.Within(0, std::ssize(shared))];
      subgraph.attribute = in_.Text();
      subgraph.first_capture = in_.Within(0, std::ssize(node.inputs) - subgraph.capture_count + 1);
      subgraph.input_info.resize(in_.Count());
      for (SymTensor& info : subgraph.input_info) info = ReadInfo();
    }
    return node;
  }

  std::vector<Port> ReadPorts(std::vector<Port> ports) {
    if (in_.Count() != ports.size()) FailAsDamaged();
    for (Port& port : ports) port.value = in_.Within(0, graph_.value_count());
    return ports;
  }

  Decoder in_;
  std::span<const Bytes> constants_;
  const Graph& source_;
  const Registry& registry_;
  std::vector<SymDim> dims_;
  Graph graph_;
};

}  // namespace

EncodedGraph EncodeGraph(const Graph& graph, const Graph& source) {
  return GraphWriter(graph, source).Write();
}

Graph DecodeGraph(const Bytes& text, std::span<const Bytes> constants, const Graph& source,
                  const Registry& registry) {
  return GraphReader(text, constants, source, registry).Read();
}

}  // namespace lampo::cache
