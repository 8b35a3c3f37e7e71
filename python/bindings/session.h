// What other bindings need of a Python session.
#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <vector>

#include "lampo/base/function_ref.h"
#include "lampo/runtime/session.h"

namespace lampo::python {

/// Valid while the object lives. Throws for anything but an InferenceSession or its kin.
const Session& SessionOf(nanobind::handle object);

using RunFn = FunctionRef<std::vector<Value>(const Feeds&, const std::vector<std::string>& names)>;

/// Converts the arguments of InferenceSession.run, calls `run` without the GIL, and converts its
/// results.
nanobind::list RunFromPython(nanobind::handle session, nanobind::handle output_names,
                             nanobind::handle input_feed, nanobind::handle run_options, RunFn run);

}  // namespace lampo::python
