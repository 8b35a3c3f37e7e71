// The memory of a frame's blocks, which grows at once and shrinks after a while.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "lampo/base/memory_meter.h"
#include "lampo/base/storage.h"

namespace lampo {

class Arena {
 public:
  enum class Policy : uint8_t {
    kShrinking,
    /// Never larger than the run needs, and counted against the run's meter.
    kExact,
    /// Never shrinks and, unless there is a meter, grows in strides: for sizes that creep upwards.
    kKept,
  };

  explicit Arena(Policy policy) : policy_(policy) {}

  std::byte* data() const { return memory_.data; }
  int64_t size() const { return memory_.size; }

  /// Called before each run. False if the memory has gone back to the system instead.
  bool KeepForRun() {
    return (policy_ == Policy::kShrinking && needed_ == memory_.size) || Reconsider();
  }
  /// The bytes that it keeps whatever a run needs.
  int64_t room() const { return policy_ == Policy::kKept ? memory_.size : 0; }

  /// Makes room for this run and those of the same sizes after it. The contents are lost.
  void Reserve(int64_t bytes);

 private:
  bool Reconsider();

  Policy policy_;
  Buffer memory_;
  int64_t needed_ = 0;
  /// How many times too large it has been, summed over the latest unbroken series of small runs.
  int64_t oversize_ = 0;
  std::shared_ptr<MemoryMeter> meter_;
};

}  // namespace lampo
