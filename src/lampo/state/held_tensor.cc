#include "lampo/state/held_tensor.h"

#include <algorithm>
#include <utility>

#include "lampo/base/checked.h"
#include "lampo/base/memory_meter.h"
#include "lampo/op/growing_cache.h"

namespace lampo::detail {
namespace {

// Copies [outer, inner] runs of bytes to [inner, outer].
void SwapRuns(const std::byte* from, std::byte* to, int64_t outer, int64_t inner, int64_t bytes) {
  for (int64_t i = 0; i < outer; ++i) {
    for (int64_t j = 0; j < inner; ++j)
      std::copy_n(from + (i * inner + j) * bytes, bytes, to + (j * outer + i) * bytes);
  }
}

// A tensor as [before, positions] runs of bytes.
struct RunsAlong {
  RunsAlong(DataType dtype, const Shape& shape, int axis)
      : before(ElementCount(shape, 0, axis)),
        positions(shape[axis]),
        bytes(ElementCount(shape, axis + 1, shape.size()) * ElementSize(dtype)) {}

  int64_t before;
  int64_t positions;
  int64_t bytes;
};

}  // namespace

Shape AxisFirst(int rank, int axis) {
  Shape perm{axis};
  for (int other = 0; other < rank; ++other) {
    if (other != axis) perm.push_back(other);
  }
  return perm;
}

Shape HeldTensor::shape() const {
  Shape shape = seen_.shape();
  if (layout_.kind == HeldLayout::Kind::kTurned)
    std::rotate(shape.begin(), shape.begin() + 1, shape.begin() + layout_.axis + 1);
  return shape;
}

Tensor HeldTensor::Get() const {
  if (layout_.kind == HeldLayout::Kind::kDense) return seen_.Clone();
  Tensor dense(seen_.dtype(), shape());
  const RunsAlong runs(dense.dtype(), dense.shape(), layout_.axis);
  if (dense.size() > 0)
    SwapRuns(seen_.bytes(), dense.mutable_bytes(), runs.positions, runs.before, runs.bytes);
  return dense;
}

void HeldTensor::Set(const Tensor& value) {
  Grow(memory_, value.byte_size(), /*kept=*/0);
  Shape shape = value.shape();
  if (layout_.kind == HeldLayout::Kind::kDense) {
    std::copy_n(value.bytes(), value.byte_size(), memory_.data);
  } else if (value.size() > 0) {
    const RunsAlong runs(value.dtype(), shape, layout_.axis);
    SwapRuns(value.bytes(), memory_.data, runs.before, runs.positions, runs.bytes);
  }
  if (layout_.kind == HeldLayout::Kind::kTurned)
    std::rotate(shape.begin(), shape.begin() + layout_.axis, shape.begin() + layout_.axis + 1);
  seen_ = Tensor::Wrap(value.dtype(), shape, memory_.data, memory_.owner);
}

const Buffer& HeldTensor::RoomToGrow(const Tensor& next, int64_t positions) {
  Shape wanted = next.shape();
  int64_t& length = wanted[layout_.kind == HeldLayout::Kind::kTurned ? 0 : layout_.axis];
  length = std::max(length, positions);
  Grow(memory_, CheckedMul(ElementCount(wanted), ElementSize(next.dtype())), seen_.byte_size());
  seen_.SetData(memory_.data, memory_.owner);
  return memory_;
}

const Buffer& HeldTensor::RoomInstead(const Tensor& next) {
  Clear();
  Grow(memory_, next.byte_size(), /*kept=*/0);
  return memory_;
}

const Buffer& HeldTensor::RoomBeside(const Tensor& next) {
  Grow(spare_, next.byte_size(), /*kept=*/0);
  return spare_;
}

void HeldTensor::Receive(const Tensor& result) {
  const bool placed = result.bytes() != nullptr &&
                      (result.bytes() == memory_.data || result.bytes() == spare_.data);
  if (!placed) std::copy_n(result.bytes(), result.byte_size(), RoomBeside(result).data);
  const Buffer& room = placed && result.bytes() == memory_.data ? memory_ : spare_;
  received_.Reset(result.dtype(), result.shape());
  received_.SetData(room.data, room.owner);
}

void HeldTensor::Commit() {
  if (received_.bytes() != memory_.data) std::swap(memory_, spare_);
  seen_ = received_;
  received_.SetData(nullptr);
}

// Doubling makes growth rare, and pages that are never touched cost nothing; a meter counts them.
void HeldTensor::Grow(Buffer& buffer, int64_t bytes, int64_t kept) const {
  if (buffer.data != nullptr && bytes <= buffer.size) return;
  Buffer larger = AllocatePages(MemoryMeter::Current() ? bytes : std::max(bytes, 2 * buffer.size));
  std::copy_n(buffer.data, kept, larger.data);
  if (layout_.kind == HeldLayout::Kind::kMarked)
    larger.owner = std::make_shared<PositionFirstStorage>(std::move(larger.owner));
  buffer = std::move(larger);
}

}  // namespace lampo::detail
