#include "lampo/base/slabs.h"

#include <algorithm>
#include <utility>

#include "lampo/base/checked.h"

namespace lampo::detail {
namespace {

// From this size on, nearly all of a block is on huge pages of its own.
constexpr int64_t kLargestSlabBlock = int64_t{8} << 20;
constexpr int64_t kBytesBeforeSlabs = int64_t{8} << 20;
// Each slab leaves up to a huge page unused, so they grow. What is never touched costs nothing.
constexpr int64_t kSmallestSlab = int64_t{32} << 20;
constexpr int64_t kLargestSlab = int64_t{256} << 20;

// Gives a block a lifetime of its own, for those who watch it.
struct SlabBlock final : Storage {
  explicit SlabBlock(std::shared_ptr<const Storage> whole) : slab(std::move(whole)) {}
  std::shared_ptr<const Storage> slab;
};

}  // namespace

Buffer Slabs::Allocate(int64_t bytes) {
  if (bytes <= 0 || bytes > kLargestSlabBlock) return AllocatePages(bytes);
  total_ += bytes;
  if (total_ <= kBytesBeforeSlabs) return AllocatePages(bytes);
  if (bytes > slab_.size - used_) {
    slab_ = AllocatePages(RoundUp(std::clamp(total_, kSmallestSlab, kLargestSlab), kSmallestSlab));
    used_ = 0;
  }
  std::byte* data = slab_.data + std::exchange(used_, used_ + RoundUp(bytes, kAlignment));
  return {data, bytes, std::make_shared<SlabBlock>(slab_.owner)};
}

}  // namespace lampo::detail
