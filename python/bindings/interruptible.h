// Lets a lampo.RunOptions, and Python's signal handlers, stop the work of a call.
#pragma once

#include <nanobind/nanobind.h>

#include "lampo/base/cancellation.h"

namespace lampo::python {

namespace nb = nanobind;

/// Whatever this thread runs in the scope obeys the options' `terminate` and `timeout`. In the main
/// thread, signal handlers are called meanwhile, and what they raise (KeyboardInterrupt) ends it.
///
///     const Interruptible interruptible(run_options);
///     const WithoutGil unlocked;
///     results = session.Run(feeds);
class Interruptible {
 public:
  /// Needs the GIL. `run_options` is a lampo.RunOptions, which the caller keeps alive, or None.
  explicit Interruptible(nb::handle run_options = nb::none()) : scope_(ReasonsOf(run_options)) {}

 private:
  static lampo::detail::Cancellation::Reasons ReasonsOf(nb::handle run_options);

  lampo::detail::Cancellation scope_;
};

/// Adds the class RunLimits, the base of lampo.RunOptions.
void BindRunLimits(nb::module_& module);

}  // namespace lampo::python
