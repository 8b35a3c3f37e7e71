// Reads the arrays of other libraries through DLPack.
#pragma once

#include <nanobind/nanobind.h>

namespace lampo::python {

namespace nb = nanobind;

/// A NumPy array that shares the object's memory, which must be the CPU's. The result is null if
/// the object has no __dlpack__, or if that fails and there is an __array__ to try instead.
nb::object ArrayFromDlpack(nb::handle object);

}  // namespace lampo::python
