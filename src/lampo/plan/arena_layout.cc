#include "lampo/plan/arena_layout.h"

#include <algorithm>
#include <map>
#include <utility>

#include "lampo/plan/packing.h"
#include "lampo/plan/sample_sizes.h"

namespace lampo {
namespace {

// Packing anew costs microseconds for each block. It is done when it may save a 32nd of the arena,
// and this much for each block: a run that small is over sooner than the packing.
constexpr int64_t kWasteFraction = 32;
constexpr int64_t kWastePerBlock = 1024;

}  // namespace

ArenaLayout::ArenaLayout(std::span<const Block> blocks, std::span<const int64_t> sample_bytes) {
  const std::vector<int64_t> offsets = PackBlocks(blocks, sample_bytes);
  // Tying each block to its two neighbours when it is born orders all that are alive together.
  std::map<int64_t, int> alive;
  std::multimap<int, int> deaths;
  for (const int id : IdsByBirth(blocks)) {
    while (!deaths.empty() && deaths.begin()->first < blocks[id].first_step) {
      alive.erase(offsets[deaths.begin()->second]);
      deaths.erase(deaths.begin());
    }
    const auto self = alive.emplace(offsets[id], id).first;
    deaths.emplace(blocks[id].last_step, id);
    if (self != alive.begin()) supports_.push_back({std::prev(self)->second, id});
    if (std::next(self) != alive.end()) supports_.push_back({id, std::next(self)->second});
  }
  std::stable_sort(supports_.begin(), supports_.end(), [&](const Support& a, const Support& b) {
    return offsets[a.lower] < offsets[b.lower];
  });
}

int64_t ArenaLayout::Place(std::span<const int64_t> bytes, std::span<int64_t> offsets) const {
  std::fill(offsets.begin(), offsets.end(), 0);
  for (const Support& support : supports_) {
    offsets[support.upper] =
        std::max(offsets[support.upper], AlignedEnd(offsets[support.lower], bytes[support.lower]));
  }
  int64_t total = 0;
  for (size_t id = 0; id < bytes.size(); ++id)
    total = std::max(total, AlignedEnd(offsets[id], bytes[id]));
  return total;
}

std::vector<ArenaLayout> SampleLayouts(const Graph& graph, const MemoryPlan& plan) {
  std::vector<ArenaLayout> layouts;
  std::vector<int64_t> previous;
  for (SampleSizes& sample : SampleSizes::For(graph)) {
    std::vector<int64_t> bytes = sample.Of(plan.blocks);
    if (!layouts.empty() && bytes == previous) continue;
    ArenaLayout layout(plan.blocks, bytes);
    if (std::find(layouts.begin(), layouts.end(), layout) == layouts.end()) {
      layouts.push_back(std::move(layout));
    }
    previous = std::move(bytes);
  }
  return layouts;
}

void Placement::Stack(std::span<const ArenaLayout> layouts, std::span<const int64_t> bytes) {
  offsets_.resize(bytes.size());
  const ArenaLayout* best = nullptr;
  arena_bytes_ = 0;
  for (const ArenaLayout& layout : layouts) {
    if (const int64_t size = layout.Place(bytes, offsets_);
        best == nullptr || size < arena_bytes_) {
      arena_bytes_ = size;
      best = &layout;
    }
  }
  if (best != nullptr && best != &layouts.back()) best->Place(bytes, offsets_);
}

void Placement::Fit(std::span<const Block> blocks, std::span<const ArenaLayout> layouts,
                    std::span<const int64_t> bytes, int64_t room) {
  Stack(layouts, bytes);
  const int64_t negligible = kWastePerBlock * static_cast<int64_t>(blocks.size());
  if (arena_bytes_ <= std::max(negligible, room)) return;
  const int64_t bound = LowerBound(blocks, bytes, by_step_);
  if (arena_bytes_ - bound <= std::max(negligible, bound / kWasteFraction)) return;
  std::vector<int64_t> offsets(bytes.size());
  if (const int64_t size = ArenaLayout(blocks, bytes).Place(bytes, offsets); size < arena_bytes_) {
    arena_bytes_ = size;
    offsets_ = std::move(offsets);
  }
}

}  // namespace lampo
