// Calls Python from code that may not hold the GIL, and carries its exceptions back out.
#pragma once

#include <nanobind/nanobind.h>

#include "lampo/base/function_ref.h"

namespace lampo::python {

namespace nb = nanobind;

/// A Python object with methods, which any thread may copy or drop.
class Callback {
 public:
  /// Borrows a weak reference, which must outlive every copy. A strong one would hide a cycle from
  /// the collector whenever a kernel refers to its session.
  explicit Callback(nb::handle weak_reference) : reference_(weak_reference) {}

  /// Runs `body` with the GIL. A Python exception leaves as an Error, to which the callers add the
  /// node and the file, and which turns back into that very exception when it reaches Python.
  /// That gets a note, which says that `who` raised it.
  static void WithPython(FunctionRef<void()> body, const char* who = "its Python function");

  /// Inside WithPython.
  nb::object Call(const char* method, nb::handle first, nb::handle second) const;

 private:
  nb::handle reference_;
};

void RegisterCallbackTranslator();

}  // namespace lampo::python
