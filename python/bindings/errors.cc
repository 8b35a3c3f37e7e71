#include "bindings/errors.h"

#include <cstring>
#include <exception>
#include <new>

namespace lampo::python {
namespace {

const char* ClassNameOf(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::kInvalidArgument:
      return "InvalidArgumentError";
    case ErrorKind::kInvalidModel:
      return "InvalidModelError";
    case ErrorKind::kUnsupported:
      return "UnsupportedError";
    case ErrorKind::kFileNotFound:
      return "MissingFileError";
    case ErrorKind::kIo:
      return "FileError";
    case ErrorKind::kOutOfMemory:
      return "OutOfMemoryError";
    case ErrorKind::kCancelled:
      return "CancelledError";
    case ErrorKind::kInternal:
      break;
  }
  return "InternalError";
}

void SetPythonError(const char* class_name, const char* message) {
  // Messages hold paths, which may be any bytes.
  const nb::object text = nb::steal(PyUnicode_DecodeUTF8(
      message, static_cast<Py_ssize_t>(std::strlen(message)), "backslashreplace"));
  if (!text.is_valid()) return;
  const nb::object type = nb::module_::import_("lampo._errors").attr(class_name);
  PyErr_SetObject(type.ptr(), text.ptr());
}

void TranslateError(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const WrongType& error) {
    SetPythonError("InvalidTypeError", error.what());
  } catch (const Error& error) {
    SetPythonError(ClassNameOf(error.kind()), error.what());
  } catch (const std::bad_alloc&) {
    SetPythonError(ClassNameOf(ErrorKind::kOutOfMemory), "out of memory");
  } catch (const std::exception& error) {
    SetPythonError(ClassNameOf(ErrorKind::kInternal), error.what());
  }
}

}  // namespace

WrongType::WrongType(std::string_view expected, nb::handle found)
    : Error(ErrorKind::kInvalidArgument,
            Format("expected {}, but got {}", expected, Py_TYPE(found.ptr())->tp_name)) {}

void RegisterErrorTranslator() { nb::register_exception_translator(TranslateError); }

void SetPythonErrorFromCurrentException() {
  try {
    throw;
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::exception&) {
    TranslateError(std::current_exception(), nullptr);
  }
}

}  // namespace lampo::python
