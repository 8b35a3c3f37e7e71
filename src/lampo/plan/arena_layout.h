// Gives the blocks of a plan their offsets, for any sizes, in one pass.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lampo/plan/memory_plan.h"

namespace lampo {

/// Packing blocks well is too slow to do before each run. So they are packed once, at sample
/// sizes, and only the outcome is kept: which block lies above which. Stacking the blocks in that
/// way is free of overlaps at any sizes, and tight at sizes like the sample.
class ArenaLayout {
 public:
  ArenaLayout(std::span<const Block> blocks, std::span<const int64_t> sample_bytes);

  /// Writes each block's offset, a multiple of kAlignment, and returns the size of the arena.
  int64_t Place(std::span<const int64_t> bytes, std::span<int64_t> offsets) const;

  friend bool operator==(const ArenaLayout&, const ArenaLayout&) = default;

 private:
  struct Support {
    int lower;
    int upper;
    friend bool operator==(const Support&, const Support&) = default;
  };

  // Sorted so that a block's own supports come before it supports another.
  std::vector<Support> supports_;
};

/// Layouts for a few typical sizes of the graph's symbols.
std::vector<ArenaLayout> SampleLayouts(const Graph& graph, const MemoryPlan& plan);

/// Where the blocks lie in one run. It depends on their sizes alone, never on earlier runs, so that
/// a run's arena is the one that was foretold.
class Placement {
 public:
  /// By the layout that gives the smallest arena. Larger blocks never give a smaller one.
  void Stack(std::span<const ArenaLayout> layouts, std::span<const int64_t> bytes);
  /// Stacks the blocks, and packs them anew if that wastes much and needs more than `room`.
  void Fit(std::span<const Block> blocks, std::span<const ArenaLayout> layouts,
           std::span<const int64_t> bytes, int64_t room = 0);

  std::span<const int64_t> offsets() const { return offsets_; }
  int64_t arena_bytes() const { return arena_bytes_; }

 private:
  std::vector<int64_t> offsets_;
  int64_t arena_bytes_ = 0;
  std::vector<int64_t> by_step_;  // kept, so that new sizes allocate nothing
};

}  // namespace lampo
