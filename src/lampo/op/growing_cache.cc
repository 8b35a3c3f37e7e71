#include "lampo/op/growing_cache.h"

namespace lampo::detail {

PositionFirstStorage::~PositionFirstStorage() = default;

Shape CacheStrides(const Tensor& cache, int axis) {
  if (dynamic_cast<const PositionFirstStorage*>(cache.owner().get()) == nullptr)
    return DenseStrides(cache.shape());
  Shape position = cache.shape();
  position[axis] = 1;
  Shape strides = DenseStrides(position);
  strides[axis] = ElementCount(position);
  return strides;
}

}  // namespace lampo::detail
