#include <algorithm>
#include <bit>
#include <cstring>

#include "lampo/cpu/grain.h"
#include "lampo/ops/tensor/parts/parts.h"

namespace lampo::ops {
namespace {

// Equal runs of bytes at regular distances.
struct Runs {
  const std::byte* from;
  int64_t from_step;
  std::byte* to;
  int64_t to_step;
  int64_t count;
  int64_t bytes;
};

// A run of kMove to 2 * kMove bytes is one or two moves of a fixed size, which may overlap.
template <int64_t kMove>
void CopyShortRuns(const Runs runs) {
  const int64_t rest = runs.bytes - kMove;
  for (int64_t i = 0; i < runs.count; ++i) {
    const std::byte* from = runs.from + i * runs.from_step;
    std::byte* to = runs.to + i * runs.to_step;
    std::memcpy(to, from, kMove);
    if (rest > 0) std::memcpy(to + rest, from + rest, kMove);
  }
}

void CopyRuns(DataType dtype, const Runs& runs) {
  // Beyond these sizes, a call to memcpy costs little beside the copy.
  static constexpr void (*kShort[])(Runs) = {CopyShortRuns<1>,  CopyShortRuns<2>,
                                             CopyShortRuns<4>,  CopyShortRuns<8>,
                                             CopyShortRuns<16>, CopyShortRuns<32>};
  const size_t size_class = std::bit_width(static_cast<uint64_t>(runs.bytes)) - 1;
  if (dtype != kString && size_class < std::size(kShort)) return kShort[size_class](runs);
  const int64_t elements = runs.bytes / ElementSize(dtype);
  for (int64_t i = 0; i < runs.count; ++i) {
    CopyElements(dtype, runs.from + i * runs.from_step, runs.to + i * runs.to_step, elements);
  }
}

// Sees the whole as a matrix in which each part has a range of columns. Both directions share the
// code, so constness is restored by `joins`, which says which side is written.
class PartsCopy {
 public:
  PartsCopy(const Tensor& whole, int axis, int count, FunctionRef<const Tensor&(int)> part,
            bool joins)
      : whole_(whole),
        part_(part),
        axis_(axis),
        count_(count),
        joins_(joins),
        inner_(ElementCount(whole.shape(), axis + 1, whole.rank())),
        columns_(whole.dim(axis) * inner_) {}

  void Run(ThreadPool& pool) const {
    // A State appends to its cache by lending the whole the memory of its first part.
    const bool appends = whole_.size() == columns_ && part_(0).bytes() == whole_.bytes();
    const int64_t kept = appends ? part_(0).size() : 0;
    const auto copy = [&](int64_t begin, int64_t end, int) { CopyRange(kept + begin, kept + end); };
    pool.ParallelRanges(whole_.size() - kept, cpu::kGrainElements, copy);
  }

 private:
  // Each part visits a block of rows in turn, so the block should stay in the first-level cache.
  static constexpr int64_t kBlockBytes = 16384;

  void CopyRange(int64_t begin, int64_t end) const {
    const int64_t block_rows = DivideRoundUp(kBlockBytes, columns_ * ElementSize(whole_.dtype()));
    while (begin < end) {
      const int64_t column = begin % columns_;
      const int64_t width = std::min(columns_ - column, end - begin);
      const int64_t rows = width < columns_ ? 1 : std::min(block_rows, (end - begin) / columns_);
      CopyBlock(begin / columns_, rows, column, column + width);
      begin += rows * width;
    }
  }

  void CopyBlock(int64_t row, int64_t rows, int64_t begin, int64_t end) const {
    const int64_t size = ElementSize(whole_.dtype());
    int64_t start = 0;
    for (int i = 0; i < count_ && start < end; ++i) {
      const Tensor& part = part_(i);
      const int64_t width = part.dim(axis_) * inner_;
      const int64_t first = std::max(begin, start);
      const int64_t bytes = (std::min(end, start + width) - first) * size;
      if (bytes > 0) {
        const std::byte* in_whole = whole_.bytes() + (row * columns_ + first) * size;
        const std::byte* in_part = part.bytes() + (row * width + first - start) * size;
        Runs runs{in_whole, columns_ * size, const_cast<std::byte*>(in_part), width * size, rows,
                  bytes};
        if (joins_) {
          runs = {in_part,         width * size, const_cast<std::byte*>(in_whole),
                  columns_ * size, rows,         bytes};
        }
        CopyRuns(whole_.dtype(), runs);
      }
      start += width;
    }
  }

  const Tensor& whole_;
  FunctionRef<const Tensor&(int)> part_;
  int axis_;
  int count_;
  bool joins_;
  int64_t inner_;
  int64_t columns_;
};

}  // namespace

void JoinParts(int count, FunctionRef<const Tensor&(int)> part, int axis, Tensor& whole,
               ThreadPool& pool) {
  PartsCopy(whole, axis, count, part, /*joins=*/true).Run(pool);
}

void SplitIntoParts(const Tensor& whole, int axis, int count, FunctionRef<Tensor&(int)> part,
                    ThreadPool& pool) {
  const auto written = [&](int i) -> const Tensor& { return part(i); };
  PartsCopy(whole, axis, count, written, /*joins=*/false).Run(pool);
}

}  // namespace lampo::ops
