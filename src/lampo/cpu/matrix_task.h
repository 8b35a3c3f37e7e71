// What the tasks of all matrix kernels share: their threads, their scratch and their float mode.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "lampo/base/function_ref.h"
#include "lampo/base/thread_pool.h"

namespace lampo::cpu {

/// `pool` if this many multiply-adds repay handing them to other threads, else the serial pool.
ThreadPool& PoolFor(double multiply_adds, ThreadPool& pool);

/// How many tasks keep the threads of `pool` evenly busy.
int64_t TasksWanted(const ThreadPool& pool);

/// Calls `body(task, its_scratch)` for each task in [0, count), giving each thread `bytes` of
/// `scratch`, which may be null if unused. Inside `body`, x86 processors treat denormals as zero,
/// since some take a hundred times longer over them.
void RunMatrixTasks(int64_t count, ThreadPool& pool, std::byte* scratch, int64_t bytes,
                    FunctionRef<void(int64_t task, float* scratch)> body);

/// A range of indices.
struct Extent {
  int64_t begin = 0;
  int64_t size = 0;

  int64_t end() const { return begin + size; }
};

/// [0, total) cut into `count` parts whose sizes differ by at most one, the longer ones first.
class EvenParts {
 public:
  EvenParts(int64_t total, int64_t count)
      : count_(count), size_(total / count), longer_(total % count) {}

  int64_t count() const { return count_; }
  Extent operator[](int64_t index) const {
    return index < longer_ ? Extent{index * (size_ + 1), size_ + 1}
                           : Extent{index * size_ + longer_, size_};
  }

 private:
  int64_t count_;
  int64_t size_;
  int64_t longer_;
};

/// The indices below `total` that some blocks of `unit` indices cover.
inline Extent InUnits(Extent blocks, int64_t unit, int64_t total) {
  const int64_t begin = blocks.begin * unit;
  return {begin, std::min(blocks.size * unit, total - begin)};
}

/// Part `index` of [0, total) cut every `size` indices.
inline Extent FixedPart(int64_t total, int64_t size, int64_t index) {
  const int64_t begin = index * size;
  return {begin, total - begin < size ? total - begin : size};
}

}  // namespace lampo::cpu
