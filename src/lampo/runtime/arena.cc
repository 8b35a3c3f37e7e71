#include "lampo/runtime/arena.h"

#include <algorithm>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "lampo/base/checked.h"

namespace lampo {
namespace {

// Shrinking at once would make runs of mixed sizes fault their pages in again and again. So an
// arena that is twice too large stays for 32 runs, and one that is 16 times too large for 4.
constexpr int64_t kMostOversizePerRun = 16;
constexpr int64_t kOversizeBeforeShrinking = 64;
constexpr int64_t kSmallestTrimmedArena = int64_t{1} << 20;
constexpr int64_t kLeastStride = int64_t{1} << 20;

// The C library keeps what the outputs of the large runs took, up to 64 MB.
void TrimHeap() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

bool Arena::Reconsider() {
  if (policy_ == Policy::kKept) return true;
  if (policy_ == Policy::kExact) {
    // Memory from an earlier run would not count against this one's meter.
    if (meter_ == MemoryMeter::Current()) return true;
    memory_ = {};
    return false;
  }
  const int64_t times = std::min(memory_.size / std::max<int64_t>(needed_, 1), kMostOversizePerRun);
  oversize_ = times < 2 ? 0 : oversize_ + times;
  if (oversize_ < kOversizeBeforeShrinking) return true;
  const bool large = memory_.size >= kSmallestTrimmedArena;
  memory_ = {};
  if (large) TrimHeap();
  return false;
}

void Arena::Reserve(int64_t bytes) {
  const bool exact = policy_ == Policy::kExact;
  needed_ = bytes;
  if (bytes > memory_.size / 2) oversize_ = 0;
  if (exact && meter_ != MemoryMeter::Current()) {
    meter_ = MemoryMeter::Current();
    memory_ = {};
  }
  if (memory_.data != nullptr && (exact ? bytes == memory_.size : bytes <= memory_.size)) return;
  memory_ = {};  // first, so that the two are never held together
  const bool strides = policy_ == Policy::kKept && !MemoryMeter::Current();
  memory_ = AllocatePages(strides ? CheckedAdd(bytes, std::max(bytes / 2, kLeastStride)) : bytes);
  oversize_ = 0;
}

}  // namespace lampo
