// A tensor that is kept from run to run, in memory that only ever grows.
#pragma once

#include <cstdint>

#include "lampo/tensor/tensor.h"

namespace lampo::detail {

/// How the elements of a held tensor lie, and what a graph sees of that.
struct HeldLayout {
  enum class Kind : uint8_t {
    kDense,
    /// The axis of positions comes first, and the graph takes and gives it in that shape.
    kTurned,
    /// Likewise stored, but under the declared shape; see PositionFirstStorage.
    kMarked,
  };
  Kind kind = Kind::kDense;
  /// The declared axis of positions, unless kDense.
  int axis = 0;
};

class HeldTensor {
 public:
  HeldTensor() = default;
  explicit HeldTensor(HeldLayout layout) : layout_(layout) {}

  const HeldLayout& layout() const { return layout_; }
  bool defined() const { return seen_.defined(); }
  /// As the graph sees it. It is valid until the next change.
  const Tensor& seen() const { return seen_; }
  /// As the model declares it.
  Shape shape() const;

  /// A dense copy in the declared shape.
  Tensor Get() const;
  /// Copies a dense tensor of the declared shape.
  void Set(const Tensor& value);
  /// Makes it undefined, and keeps the memory.
  void Clear() { seen_ = Tensor(); }

  /// Its own memory, with the elements kept and room for a result like `next`, or for as many
  /// `positions` of it if that is more.
  const Buffer& RoomToGrow(const Tensor& next, int64_t positions);
  /// Its own memory, for a result like `next` that may overwrite the elements.
  const Buffer& RoomInstead(const Tensor& next);
  /// Other memory, for a result like `next`.
  const Buffer& RoomBeside(const Tensor& next);

  /// The two steps that make a result, as the graph gave it, the new value. The first copies it to
  /// the room beside unless it is in either room, and changes nothing that a run may have read.
  void Receive(const Tensor& result);
  void Commit();

 private:
  void Grow(Buffer& buffer, int64_t bytes, int64_t kept) const;

  HeldLayout layout_;
  Tensor seen_;
  Tensor received_;
  Buffer memory_;
  Buffer spare_;
};

/// The order of the axes when `axis` comes first.
Shape AxisFirst(int rank, int axis);

}  // namespace lampo::detail
