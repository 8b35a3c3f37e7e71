#include "lampo/runtime/kept_weights.h"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "lampo/base/file_mapping.h"
#include "lampo/proto/messages.h"
#include "lampo/proto/wire.h"

namespace lampo {
namespace {

// A constant up to this size is told by its contents: each variant folds its own scales and biases.
constexpr int64_t kLargestHashedConstant = int64_t{16} << 10;
// A smaller attribute is part of the graph's bookkeeping, which is not counted.
constexpr int64_t kSmallestCountedAttribute = 4096;

size_t MixHash(size_t hash, size_t part) {
  return (hash ^ part ^ (hash >> 29)) * size_t{0x9E3779B97F4A7C15};
}

size_t HashOfBytes(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

}  // namespace

void WeightTally::Add(const void* address, int64_t bytes) {
  if (address == nullptr) return;
  int64_t& counted = blocks_[address];
  bytes_ += std::max<int64_t>(bytes - counted, 0);
  counted = std::max(counted, bytes);
}

void WeightTally::Add(const WeightTally& other) {
  for (const auto& [address, bytes] : other.blocks_) Add(address, bytes);
}

void WeightTally::AddUnmapped(const Graph& graph) {
  for (ValueId id = 0; id < graph.value_count(); ++id) {
    const Tensor& constant = graph.value(id).info.constant;
    if (constant.defined() && FileMapping::Of(constant.owner().get()) == nullptr) {
      Add(constant.bytes(), constant.byte_size());
    }
  }
  for (NodeId id = 0; id < graph.node_count(); ++id) {
    const Node& node = graph.node(id);
    for (const Subgraph& subgraph : node.subgraphs) AddUnmapped(*subgraph.graph);
    if (!node.subgraphs.empty()) continue;
    for (const auto& attribute : node.op->spec().attributes) {
      const auto bytes = static_cast<int64_t>(ByteSize(*attribute));
      if (bytes < kSmallestCountedAttribute) continue;
      const Bytes& raw = *attribute->t->raw_data;
      if (raw.empty()) {
        Add(attribute.get(), bytes);
      } else if (FileMapping::Of(raw.owner().get()) == nullptr) {
        Add(raw.data(), static_cast<int64_t>(raw.size()));
      }
    }
  }
}

Buffer WeightKeeper::Keep(size_t key, const std::shared_ptr<const Storage>& source, int64_t bytes,
                          FunctionRef<void(std::byte*)> fill) {
  if (entries_.size() >= next_sweep_) {
    std::erase_if(entries_, [](const auto& entry) { return entry.second.owner.expired(); });
    next_sweep_ += entries_.size();
  }
  const Entry entry = entries_[key];
  Buffer earlier{entry.data, entry.size, entry.owner.lock()};
  const bool alike = earlier.owner && earlier.size == bytes && entry.source.lock() == source;
  Buffer block;
  if (count_only_) {
    if (alike) return earlier;
    block = AllocatePages(bytes);
  } else if (slabs_ && !alike && journal_ == nullptr) {
    block = slabs_->Allocate(bytes);
    fill(block.data);
  } else {
    // A kernel may lay a weight out by what it knows of its other inputs, so equal keys prove
    // nothing: the bytes decide. Packing over a copy keeps unwritten padding from differing.
    block = WeightStore::Plain().Keep(bytes, [&](std::byte* data) {
      if (alike) std::memcpy(data, earlier.data, bytes);
      fill(data);
    });
    if (alike && std::memcmp(block.data, earlier.data, bytes) == 0) return earlier;
  }
  entries_[key] = {block.data, block.size, block.owner, source};
  return block;
}

void NodeWeights::Identify() {
  key_ = HashOfBytes(node_.op->key());
  for (const auto& attribute : node_.op->spec().attributes) {
    key_ = MixHash(key_, HashOfBytes(SerializeMessage(*attribute)));
  }
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (inputs_[i] == nullptr || !inputs_[i]->is_constant()) continue;
    const Tensor& constant = inputs_[i]->constant;
    key_ = MixHash(MixHash(key_, i), static_cast<size_t>(constant.dtype()));
    for (const int64_t dim : constant.shape()) key_ = MixHash(key_, dim);
    if (constant.byte_size() <= kLargestHashedConstant && constant.bytes() != nullptr) {
      key_ = MixHash(key_, HashOfBytes({reinterpret_cast<const char*>(constant.bytes()),
                                        static_cast<size_t>(constant.byte_size())}));
    } else {
      key_ = MixHash(key_, reinterpret_cast<uintptr_t>(constant.bytes()));
      if (!source_) source_ = constant.owner();
    }
  }
}

Buffer NodeWeights::Keep(int64_t bytes, FunctionRef<void(std::byte*)> fill) {
  if (given_.empty()) Identify();
  const size_t key = MixHash(MixHash(key_, given_.size()), bytes);
  Buffer block;
  if (keeper_.journal_ == nullptr) {
    block = keeper_.Keep(key, source_, bytes, fill);
  } else {
    block = keeper_.journal_->Block(graph_, node_, std::ssize(given_), bytes, [&] {
      return keeper_.Keep(key, source_, bytes, [&](std::byte* data) {
        std::memset(data, 0, bytes);  // padding must not carry other data of the process to disk
        fill(data);
      });
    });
    keeper_.entries_[key] = {block.data, block.size, block.owner, source_};
  }
  given_.push_back({block.data, block.size, block.owner});
  return block;
}

Tensor NodeWeights::Realigned(int input, const Tensor& source) const {
  if (keeper_.journal_ == nullptr) return source.Clone();
  const Buffer block = keeper_.journal_->Block(graph_, node_, -1 - input, source.byte_size(), [&] {
    Tensor copy = source.Clone();
    return Buffer{copy.mutable_bytes(), copy.byte_size(), copy.owner()};
  });
  return Tensor::Wrap(source.dtype(), source.shape(), block.data, block.owner);
}

void NodeWeights::AddTo(WeightTally& tally) const {
  for (const WeightKeeper::Entry& block : given_) {
    if (!block.owner.expired()) tally.Add(block.data, block.size);
  }
}

}  // namespace lampo
