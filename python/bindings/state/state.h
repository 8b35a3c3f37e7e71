// The bindings of state between runs, and of generation.
#pragma once

#include <nanobind/nanobind.h>

namespace lampo::python {

/// Adds the classes State and Generator.
void BindState(nanobind::module_& module);

}  // namespace lampo::python
