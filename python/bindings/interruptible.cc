#include "bindings/interruptible.h"

#include <pthread.h>

#include <atomic>
#include <chrono>

#include "bindings/custom/callback.h"
#include "bindings/errors.h"

namespace lampo::python {
namespace {

struct RunLimits {
  std::atomic<bool> terminate = false;  // read by runs, which do not hold the GIL
  double timeout = 0;                   // 0 for none
};

// Only that thread handles signals, so no other takes the GIL in the middle of a run.
std::atomic<unsigned long> main_thread = 0;

void NoteMainThread() { main_thread = PyThread_get_thread_ident(); }

void CallSignalHandlers() {
  const auto call = [] {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
  Callback::WithPython(call, "a signal handler");
}

}  // namespace

lampo::detail::Cancellation::Reasons Interruptible::ReasonsOf(nb::handle run_options) {
  lampo::detail::Cancellation::Reasons reasons;
  if (PyThread_get_thread_ident() == main_thread) reasons.poll = CallSignalHandlers;
  if (run_options.is_none()) return reasons;
  if (!nb::isinstance<RunLimits>(run_options) || !nb::inst_ready(run_options)) {
    throw WrongType("a lampo.RunOptions or None for run_options", run_options);
  }
  const RunLimits& limits = *nb::inst_ptr<RunLimits>(run_options);
  reasons.terminate = &limits.terminate;
  if (limits.timeout != 0) reasons.timeout = std::chrono::duration<double>(limits.timeout);
  return reasons;
}

void BindRunLimits(nb::module_& module) {
  // Python makes pending calls in its main thread, whichever thread imports the module. In the
  // child of a fork, the thread that forked is the main one.
  const auto note = [](void* /*unused*/) {
    NoteMainThread();
    return 0;
  };
  if (Py_AddPendingCall(note, nullptr) != 0) NoteMainThread();
  pthread_atfork(nullptr, nullptr, NoteMainThread);

  nb::class_<RunLimits>(module, "RunLimits")
      .def(nb::init<>())
      .def_rw("_timeout", &RunLimits::timeout)
      .def_prop_rw(
          "_terminate", [](const RunLimits& limits) { return limits.terminate.load(); },
          [](RunLimits& limits, bool terminate) { limits.terminate = terminate; });
}

}  // namespace lampo::python
