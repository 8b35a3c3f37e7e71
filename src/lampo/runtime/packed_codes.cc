#include "lampo/runtime/packed_codes.h"

#include <string_view>
#include <unordered_map>

#include "lampo/proto/messages.h"
#include "lampo/tensor/tensor_proto.h"

namespace lampo::detail {
namespace {

constexpr size_t kSmallestPackedConstant = size_t{32} << 10;

bool HoldsNarrowCodes(const SymTensor& info) {
  return info.is_constant() && info.dtype() != kString && ElementBits(info.dtype()) < 8;
}

}  // namespace

Graph WithCodesPacked(Graph graph, const ModelProto& model) {
  std::unordered_map<std::string_view, const Bytes*> stored;
  for (const TensorProto& tensor : model.graph->initializer) {
    const Bytes& raw = *tensor.raw_data;
    if (raw.size() >= kSmallestPackedConstant && raw.owner()) stored.emplace(*tensor.name, &raw);
  }
  for (ValueId id = 0; id < graph.value_count(); ++id) {
    GraphValue& value = graph.value(id);
    if (!HoldsNarrowCodes(value.info)) continue;
    const auto found = stored.find(value.name);
    if (found == stored.end()) continue;
    const Bytes& raw = *found->second;
    value.info.constant =
        Tensor::Wrap(kUint8, {static_cast<int64_t>(raw.size())}, raw.data(), raw.owner());
  }
  return graph;
}

Graph WithCodesUnpacked(Graph graph) {
  for (ValueId id = 0; id < graph.value_count(); ++id) {
    SymTensor& info = graph.value(id).info;
    if (!HoldsNarrowCodes(info) || info.constant.dtype() != kUint8) continue;
    const Tensor packed = info.constant;
    TensorProto proto;
    proto.data_type = static_cast<int32_t>(info.dtype());
    for (const SymDim& dim : *info.shape) proto.dims.push_back(dim.constant());
    proto.raw_data = Bytes({packed.bytes(), static_cast<size_t>(packed.size())}, packed.owner());
    info.constant = ViewTensorProto(proto);
    packed.Evict();
  }
  return graph;
}

}  // namespace lampo::detail
