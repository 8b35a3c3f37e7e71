// Lets a kernel append to a key-value cache where it lies, when a State keeps it between runs.
#pragma once

#include <memory>
#include <span>
#include <utility>

#include "lampo/tensor/tensor.h"

namespace lampo::detail {

/// An output that is an input with more positions along an axis.
struct GrowingCache {
  int input = 0;
  int output = 0;
  int axis = 0;
};

/// A second base class for a kernel that addresses these float32 tensors by CacheStrides, and
/// leaves the past alone if the present starts at the same address.
class GrowsCaches {
 public:
  virtual ~GrowsCaches() = default;
  virtual std::span<const GrowingCache> Caches() const = 0;
};

/// Owns a cache that is stored as if its axis of positions came first, so that growing moves
/// nothing. Only a kernel that GrowsCaches is ever given one.
class PositionFirstStorage final : public Storage {
 public:
  explicit PositionFirstStorage(std::shared_ptr<const Storage> memory)
      : memory_(std::move(memory)) {}
  ~PositionFirstStorage() override;

 private:
  std::shared_ptr<const Storage> memory_;
};

/// The distance in elements between neighbours along each axis; `axis` is that of the positions.
Shape CacheStrides(const Tensor& cache, int axis);

}  // namespace lampo::detail
