// Converts between NumPy arrays and tensors, without a copy wherever the layouts agree.
#pragma once

#include <nanobind/nanobind.h>

#include <vector>

#include "lampo/tensor/tensor.h"

namespace lampo::python {

namespace nb = nanobind;

/// The arrays whose memory tensors borrow. It must outlive them, and be destroyed with the GIL.
using Lenders = std::vector<nb::object>;

/// Loads NumPy's C API. Call it before anything else here.
void ImportNumpy();

bool IsArray(nb::handle object);

/// The numpy.dtype of an element type; object for strings.
nb::handle NumpyDtype(DataType dtype);

/// The elements of an array of any layout. The array is never written to.
Tensor TensorFromArray(nb::handle array, Lenders& lenders);

/// A read-only array over memory that `owner` keeps alive. Strides are in bytes.
nb::object ViewOfMemory(const void* data, DataType dtype, const Shape& shape, const Shape& strides,
                        nb::object owner);

/// A writable array that shares the memory of a tensor, which must not be borrowed.
nb::object TensorToArray(const Tensor& tensor);

}  // namespace lampo::python
