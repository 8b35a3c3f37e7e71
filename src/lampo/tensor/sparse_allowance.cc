#include "lampo/tensor/sparse_allowance.h"

#include "lampo/base/error.h"
#include "lampo/proto/messages.h"
#include "lampo/tensor/data_type.h"
#include "lampo/tensor/shape.h"

namespace lampo::detail {

void SparseAllowance::Spend(const SparseTensorProto& tensor) {
  // If there are fewer than the message says, reading them fails before the dense form is made.
  const int64_t stored = ElementCount(tensor.values->dims);
  const int64_t count = ElementCount(tensor.dims);
  if (stored > count / (kZerosPerElement + 1)) return;
  const int64_t unpaid = count - stored * (kZerosPerElement + 1);
  const DataType dtype = DataTypeFromOnnx(*tensor.values->data_type);
  if (unpaid > spare_bytes_ / ElementSize(dtype)) {
    Fail(
        ErrorKind::kUnsupported,
        "a sparse {}{} with {} elements is too large to make dense: the limit is {} zeros for each "
        "element, and {} more for the whole model",
        dtype, Shape(tensor.dims), stored, kZerosPerElement, FormatBytes(kSpareBytes));
  }
  spare_bytes_ -= unpaid * ElementSize(dtype);
}

}  // namespace lampo::detail
