// Stops a few bytes of sparse tensors from claiming any amount of memory in their dense form.
#pragma once

#include <cstdint>

namespace lampo {

struct SparseTensorProto;

namespace detail {

/// Each element that is stored pays for kZerosPerElement others. The rest draw on kSpareBytes.
class SparseAllowance {
 public:
  static constexpr int64_t kZerosPerElement = 1000;
  static constexpr int64_t kSpareBytes = int64_t{64} << 20;

  /// Throws kUnsupported if this tensor, after those before it, takes too much.
  void Spend(const SparseTensorProto& tensor);

 private:
  int64_t spare_bytes_ = kSpareBytes;
};

}  // namespace detail
}  // namespace lampo
