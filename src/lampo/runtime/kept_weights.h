// Gives kernels the memory for their packed weights, and counts all that a program holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "lampo/base/slabs.h"
#include "lampo/base/weight_store.h"
#include "lampo/cache/journal.h"
#include "lampo/graph/graph.h"

namespace lampo {

/// The bytes of some blocks of memory, each counted once however often it is added.
class WeightTally {
 public:
  void Add(const void* address, int64_t bytes);
  void Add(const WeightTally& other);
  /// Adds the constants and large attributes of a graph and its subgraphs, but for those in a
  /// mapped file, which take no memory until they are read.
  void AddUnmapped(const Graph& graph);

  int64_t bytes() const { return bytes_; }

 private:
  std::unordered_map<const void*, int64_t> blocks_;
  int64_t bytes_ = 0;
};

/// The packed weights of one session, so that nodes, subgraphs and variants that pack the same
/// weight in the same way hold it once. For one thread at a time.
class WeightKeeper {
 public:
  /// With `count_only` no block is ever filled, and so none becomes resident.
  explicit WeightKeeper(bool count_only) : count_only_(count_only) {}

  bool count_only() const { return count_only_; }
  /// The compiled cache's part in what is being compiled; null if it has none.
  cache::Journal* journal() const { return journal_; }

  /// Says that the blocks kept from now on may not last as long as the session.
  void EndLastingBlocks() { slabs_.reset(); }

  class JournalScope {
   public:
    JournalScope(WeightKeeper& keeper, cache::Journal* journal) : keeper_(keeper) {
      keeper.journal_ = journal;
    }
    JournalScope(const JournalScope&) = delete;
    JournalScope& operator=(const JournalScope&) = delete;
    ~JournalScope() { keeper_.journal_ = nullptr; }

   private:
    WeightKeeper& keeper_;
  };

 private:
  friend class NodeWeights;

  struct Entry {
    std::byte* data = nullptr;
    int64_t size = 0;
    std::weak_ptr<const Storage> owner;
    /// What it was made from. Once that is gone, its address may be another weight's.
    std::weak_ptr<const Storage> source;
  };

  Buffer Keep(size_t key, const std::shared_ptr<const Storage>& source, int64_t bytes,
              FunctionRef<void(std::byte*)> fill);

  bool count_only_;
  cache::Journal* journal_ = nullptr;
  std::optional<detail::Slabs> slabs_{std::in_place};
  std::unordered_map<size_t, Entry> entries_;
  size_t next_sweep_ = 64;
};

/// The store that one kernel's Prepare sees.
class NodeWeights final : public WeightStore {
 public:
  /// `graph` is the number that the keeper's journal, if any, gave to the node's graph.
  NodeWeights(WeightKeeper& keeper, int64_t graph, const Node& node,
              std::span<const SymTensor* const> inputs)
      : keeper_(keeper), graph_(graph), node_(node), inputs_(inputs) {}

  Buffer Keep(int64_t bytes, FunctionRef<void(std::byte* block)> fill) override;

  /// An aligned copy of `source`, the node's input or capture at that place.
  Tensor Realigned(int input, const Tensor& source) const;

  /// Adds the blocks that the kernel has held on to.
  void AddTo(WeightTally& tally) const;

 private:
  void Identify();

  WeightKeeper& keeper_;
  int64_t graph_;
  const Node& node_;
  std::span<const SymTensor* const> inputs_;
  size_t key_ = 0;
  std::shared_ptr<const Storage> source_;
  std::vector<WeightKeeper::Entry> given_;
};

}  // namespace lampo
