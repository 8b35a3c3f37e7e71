#include "bindings/custom/callback.h"

#include <unistd.h>

#include <memory>
#include <utility>

#include "bindings/text.h"
#include "lampo/base/error.h"

namespace lampo::python {
namespace {

[[noreturn]] void WaitForExit() {
  while (true) pause();
}

// An exiting Python ends a daemon thread that wants the GIL by unwinding its stack, through
// destructors that need the GIL; see WithoutGil. `step` is a call into C, which throws nothing
// else.
template <typename Step>
auto UnlessExiting(const Step& step) {
  try {
    return step();
  } catch (...) {
    WaitForExit();
  }
}

class WithGil {
 public:
  WithGil() {
    if (Py_IsInitialized() == 0 && PyGILState_GetThisThreadState() == nullptr) WaitForExit();
    state_ = UnlessExiting([] { return PyGILState_Ensure(); });
  }
  WithGil(const WithGil&) = delete;
  WithGil& operator=(const WithGil&) = delete;
  ~WithGil() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

// Its kind is one after which nothing tries the work again.
class PythonFailure final : public Error {
 public:
  PythonFailure(const nb::python_error& error, const char* who)
      : Error(ErrorKind::kInternal,
              Format("{} raised {}", who, Py_TYPE(error.value().ptr())->tp_name)),
        exception_(error.value().inc_ref().ptr(), [](PyObject* raised) {
          const WithGil locked;
          Py_DECREF(raised);
        }) {}

  void Raise() const {
    const nb::handle raised(exception_.get());
    try {
      // What add_note does, which Python 3.10 lacks.
      if (!nb::hasattr(raised, "__notes__")) raised.attr("__notes__") = nb::list();
      raised.attr("__notes__").attr("append")(TextToPython(what()));
    } catch (const nb::python_error&) {
      // An exception that takes no note is still worth more than the complaint about that.
    }
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }

 private:
  std::shared_ptr<PyObject> exception_;
};

}  // namespace

void Callback::WithPython(FunctionRef<void()> body, const char* who) {
  const WithGil locked;
  try {
    body();
  } catch (const nb::python_error& error) {
    throw PythonFailure(error, who);
  }
}

nb::object Callback::Call(const char* method, nb::handle first, nb::handle second) const {
  const nb::object target = reference_();
  if (target.is_none()) Fail(ErrorKind::kInternal, "its Python function no longer exists");
  const nb::object function = target.attr(method);
  PyObject* result = UnlessExiting([&] {
    return PyObject_CallFunctionObjArgs(function.ptr(), first.ptr(), second.ptr(), nullptr);
  });
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

void RegisterCallbackTranslator() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const PythonFailure& failure) {
      failure.Raise();
    }
  });
}

}  // namespace lampo::python
