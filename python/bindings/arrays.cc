#include "bindings/arrays.h"

// NumPy's C API costs a build dependency. It is used because the buffer protocol and DLPack cannot
// describe ml_dtypes' types, and because it converts an array in tens of nanoseconds. Its function
// table is private to each source file, so this is the only one that includes it.
#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <string>

#include "bindings/errors.h"
#include "bindings/text.h"

namespace lampo::python {
namespace {

using Owner = std::shared_ptr<const Storage>;

nb::object StealOrThrow(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

PyArrayObject* AsArray(nb::handle array) { return reinterpret_cast<PyArrayObject*>(array.ptr()); }

// NumPy's functions take over a reference to the descriptor that they are given.
PyArray_Descr* NewDescriptor(DataType dtype) {
  return reinterpret_cast<PyArray_Descr*>(NumpyDtype(dtype).inc_ref().ptr());
}

DataType FindDataType(PyArrayObject* array) {
  if (std::string_view("OSUT").find(PyArray_DESCR(array)->kind) != std::string_view::npos) {
    return kString;
  }
  const nb::handle descriptor(reinterpret_cast<PyObject*>(PyArray_DESCR(array)));
  const std::string name = TextFromPython(descriptor.attr("name"));
  const std::optional<DataType> dtype = DataTypeFromName(name);
  if (!dtype) Fail("ONNX has no element type for the dtype {}", name);
  return *dtype;
}

DataType DataTypeOf(PyArrayObject* array) {
  // A dtype's name takes microseconds to make, so the answer is kept by NumPy's type number. Those
  // of ml_dtypes follow NPY_USERDEF.
  static std::array<DataType, 2 * size_t{NPY_USERDEF}> known{};
  const auto number = static_cast<size_t>(PyArray_TYPE(array));
  if (number >= known.size()) return FindDataType(array);
  if (known[number] == kUndefined) known[number] = FindDataType(array);
  return known[number];
}

Tensor CopyStrings(PyArrayObject* objects, Shape shape) {
  Tensor tensor(kString, std::move(shape));
  auto* strings = tensor.MutableData<std::string>();
  const auto* items = static_cast<PyObject* const*>(PyArray_DATA(objects));
  for (int64_t i = 0; i < tensor.size(); ++i) {
    const nb::handle item = items[i] != nullptr ? items[i] : Py_None;
    if (nb::isinstance<nb::bytes>(item)) {
      const auto bytes = nb::borrow<nb::bytes>(item);
      strings[i].assign(bytes.c_str(), bytes.size());
    } else if (nb::isinstance<nb::str>(item)) {
      strings[i] = TextFromPython(item);
    } else {
      throw WrongType("str or bytes in an array of objects", item);
    }
  }
  return tensor;
}

// Eight bytes at a time, since every mask that is fed passes through here.
std::byte UnionOfBits(std::span<const std::byte> bytes) {
  uint64_t words = 0;
  for (; bytes.size() >= sizeof words; bytes = bytes.subspan(sizeof words)) {
    uint64_t word = 0;
    std::memcpy(&word, bytes.data(), sizeof word);
    words |= word;
  }
  std::byte seen{};
  for (; words != 0; words >>= 8) seen |= static_cast<std::byte>(words);
  for (const std::byte byte : bytes) seen |= byte;
  return seen;
}

// Kernels rely on the unused bits of a byte being zero, which a view of other data does not ensure.
Tensor WithoutStrayBits(Tensor tensor) {
  const bool is_bool = tensor.dtype() == kBool;
  const int bits = is_bool ? 1 : ElementBits(tensor.dtype());
  if (bits >= 8) return tensor;
  const auto mask = static_cast<std::byte>((1 << bits) - 1);
  const std::span<const std::byte> bytes(tensor.bytes(), tensor.size());
  const std::byte seen = UnionOfBits(bytes);
  if ((seen & mask) == seen) return tensor;

  Tensor clean(tensor.dtype(), tensor.shape());
  std::transform(bytes.begin(), bytes.end(), clean.mutable_bytes(), [&](std::byte byte) {
    return is_bool ? static_cast<std::byte>(byte != std::byte{}) : byte & mask;
  });
  return clean;
}

// With no `data`, NumPy allocates.
nb::object NewArray(const Tensor& like, const std::byte* data) {
  const SmallVector<npy_intp, 6> dims(like.shape().begin(), like.shape().end());
  return StealOrThrow(PyArray_NewFromDescr(&PyArray_Type, NewDescriptor(like.dtype()), like.rank(),
                                           dims.data(), nullptr, const_cast<std::byte*>(data),
                                           data != nullptr ? NPY_ARRAY_CARRAY : 0, nullptr));
}

nb::object StringsToArray(const Tensor& tensor) {
  nb::object array = NewArray(tensor, nullptr);
  auto* item = static_cast<PyObject**>(PyArray_DATA(AsArray(array)));
  for (const std::string& text : tensor.Span<std::string>()) {
    *item++ = TextToPython(text).release().ptr();  // over a null pointer
  }
  return array;
}

}  // namespace

void ImportNumpy() {
  if (_import_array() < 0) throw nb::python_error();
}

bool IsArray(nb::handle object) { return PyArray_Check(object.ptr()); }

nb::handle NumpyDtype(DataType dtype) {
  // Never released: the interpreter is gone when static objects are destroyed.
  static std::array<nb::handle, kDataTypeCount> dtypes;
  nb::handle& slot = dtypes[static_cast<size_t>(dtype)];
  if (!slot.is_valid()) {
    const std::string name(dtype == kString ? "object_"
                           : dtype == kBool ? "bool_"
                                            : ToString(dtype));
    // ONNX numbers the types that NumPy lacks from bfloat16 on.
    const char* package = dtype >= kBFloat16 ? "ml_dtypes" : "numpy";
    const nb::object scalar = nb::module_::import_(package).attr(name.c_str());
    slot = nb::module_::import_("numpy").attr("dtype")(scalar).release();
  }
  return slot;
}

Tensor TensorFromArray(nb::handle array, Lenders& lenders) {
  const DataType dtype = DataTypeOf(AsArray(array));
  nb::object dense = nb::borrow(array);
  if (dtype == kString || !PyArray_ISCARRAY_RO(AsArray(array))) {
    dense = StealOrThrow(PyArray_FromArray(AsArray(array), NewDescriptor(dtype),
                                           NPY_ARRAY_CARRAY_RO | NPY_ARRAY_ENSUREARRAY));
  }
  PyArrayObject* source = AsArray(dense);
  Shape shape(PyArray_DIMS(source), PyArray_DIMS(source) + PyArray_NDIM(source));
  if (dtype == kString) return CopyStrings(source, std::move(shape));
  lenders.push_back(std::move(dense));
  return WithoutStrayBits(Tensor::Wrap(dtype, std::move(shape), PyArray_DATA(source)));
}

nb::object ViewOfMemory(const void* data, DataType dtype, const Shape& shape, const Shape& strides,
                        nb::object owner) {
  const SmallVector<npy_intp, 6> dims(shape.begin(), shape.end());
  const SmallVector<npy_intp, 6> steps(strides.begin(), strides.end());
  nb::object array = StealOrThrow(
      PyArray_NewFromDescr(&PyArray_Type, NewDescriptor(dtype), static_cast<int>(dims.size()),
                           dims.data(), steps.data(), const_cast<void*>(data), 0, nullptr));
  if (PyArray_SetBaseObject(AsArray(array), owner.release().ptr()) < 0) throw nb::python_error();
  return array;
}

nb::object TensorToArray(const Tensor& tensor) {
  if (tensor.dtype() == kString) return StringsToArray(tensor);
  if (tensor.size() == 0) return NewArray(tensor, nullptr);
  nb::object array = NewArray(tensor, tensor.bytes());
  nb::capsule base(new Owner(tensor.owner()),
                   [](void* owner) noexcept { delete static_cast<Owner*>(owner); });
  if (PyArray_SetBaseObject(AsArray(array), base.release().ptr()) < 0) throw nb::python_error();
  return array;
}

}  // namespace lampo::python
