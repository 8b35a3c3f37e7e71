// numpy.from_dlpack would do, but that it knows neither bfloat16 nor the 8-bit floats.
#include "bindings/dlpack.h"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "bindings/arrays.h"
#include "bindings/errors.h"
#include "lampo/base/checked.h"

namespace lampo::python {
namespace {

// The layouts of DLPack 1's DLTensor and DLManagedTensorVersioned. An older capsule starts with
// the tensor.
struct DlTensor {
  const std::byte* data;
  int32_t device_type;
  int32_t device_id;
  int32_t rank;
  uint8_t type_code;
  uint8_t bits;
  uint16_t lanes;
  const int64_t* shape;
  const int64_t* strides;  // in elements; null for C order
  uint64_t byte_offset;
};

struct DlVersionedTensor {
  uint32_t major;
  uint32_t minor;
  void* manager;
  void (*deleter)(DlVersionedTensor*);
  uint64_t flags;
  DlTensor tensor;
};

constexpr int kMostDlpackAxes = 32;  // as in NumPy 1

void RequireCpu(nb::handle object, int device_type) {
  // By DLDeviceType. Pinned memory is the CPU's.
  constexpr std::array<std::string_view, 15> kOthers = {"",     "", "CUDA",   "",      "OpenCL",
                                                        "",     "", "Vulkan", "Metal", "",
                                                        "ROCm", "", "",       "CUDA",  "oneAPI"};
  if (device_type == 1 || device_type == 3 || device_type == 11) return;
  const bool named =
      device_type >= 0 && device_type < std::ssize(kOthers) && !kOthers[device_type].empty();
  Fail("the {} is on {}, but Lampo reads only the CPU's memory; copy it there first",
       Py_TYPE(object.ptr())->tp_name,
       named ? Format("a {} device", kOthers[device_type])
             : Format("a device of DLPack type {}", device_type));
}

DataType TypeOfDlTensor(const DlTensor& tensor) {
  // By DLDataTypeCode. The number of bits completes a name that has a place for it.
  constexpr std::array<std::string_view, 15> kNames = {"int#",
                                                       "uint#",
                                                       "float#",
                                                       "",
                                                       "bfloat#",
                                                       "complex#",
                                                       "bool",
                                                       "",
                                                       "",
                                                       "",
                                                       "float8_e4m3fn",
                                                       "float8_e4m3fnuz",
                                                       "float8_e5m2",
                                                       "float8_e5m2fnuz",
                                                       "float8_e8m0fnu"};
  std::string name(tensor.type_code < kNames.size() ? kNames[tensor.type_code] : "");
  if (name.ends_with('#')) name.replace(name.size() - 1, 1, std::to_string(tensor.bits));
  const std::optional<DataType> dtype = DataTypeFromName(name);
  if (!dtype || tensor.lanes != 1 || tensor.bits != 8 * ElementSize(*dtype)) {
    Fail("Lampo cannot read DLPack's type of code {}, with {} lanes of {} bits",
         int{tensor.type_code}, int{tensor.lanes}, int{tensor.bits});
  }
  return *dtype;
}

nb::object ExportCapsule(nb::handle object) {
  if (nb::hasattr(object, "__dlpack_device__")) {
    RequireCpu(object, nb::cast<int>(nb::int_(object.attr("__dlpack_device__")()[0])));
  }
  try {
    return object.attr("__dlpack__")(nb::arg("max_version") = nb::make_tuple(1, 1));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
  }
  return object.attr("__dlpack__")();  // a producer from before DLPack 1
}

const DlTensor& TensorInCapsule(nb::handle capsule) {
  if (PyCapsule_IsValid(capsule.ptr(), "dltensor") != 0) {
    return *static_cast<const DlTensor*>(PyCapsule_GetPointer(capsule.ptr(), "dltensor"));
  }
  if (PyCapsule_IsValid(capsule.ptr(), "dltensor_versioned") == 0) {
    throw WrongType("an unused DLPack capsule from __dlpack__", capsule);
  }
  const auto* versioned = static_cast<const DlVersionedTensor*>(
      PyCapsule_GetPointer(capsule.ptr(), "dltensor_versioned"));
  if (versioned->major != 1) Fail("Lampo reads DLPack 1, but got DLPack {}", versioned->major);
  return versioned->tensor;
}

}  // namespace

nb::object ArrayFromDlpack(nb::handle object) {
  if (!nb::hasattr(object, "__dlpack__")) return {};
  nb::object capsule;
  try {
    // PyTorch exports a lazily negated tensor, such as z.conj().imag, without its sign.
    const bool may_be_negated = nb::hasattr(object, "resolve_neg");
    capsule = ExportCapsule(may_be_negated ? object.attr("resolve_neg")() : nb::borrow(object));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception) || error.matches(PyExc_MemoryError)) throw;
    if (nb::hasattr(object, "__array__")) return {};  // such as Arrow's strings and booleans
    Fail("the {} cannot be read through DLPack: {}", Py_TYPE(object.ptr())->tp_name,
         nb::str(error.value()).c_str());
  }
  const DlTensor& tensor = TensorInCapsule(capsule);
  RequireCpu(object, tensor.device_type);
  const DataType dtype = TypeOfDlTensor(tensor);
  if (tensor.rank < 0 || tensor.rank > kMostDlpackAxes) {
    Fail("a DLPack tensor may have {} axes, but this has {}", kMostDlpackAxes, tensor.rank);
  }
  const Shape shape(tensor.shape, tensor.shape + tensor.rank);
  Shape strides = shape;
  int64_t dense = 1;
  for (int axis = tensor.rank - 1; axis >= 0; --axis) {
    if (shape[axis] < 0) Fail("a DLPack tensor has the size {} on axis {}", shape[axis], axis);
    strides[axis] =
        CheckedMul(tensor.strides != nullptr ? tensor.strides[axis] : dense, ElementSize(dtype));
    dense = CheckedMul(dense, shape[axis]);
  }
  if (dense == 0) return TensorToArray(Tensor(dtype, shape));
  if (tensor.data == nullptr) Fail("a DLPack tensor of {} elements has no memory", dense);
  // The capsule is not marked as used, so its producer frees the tensor when the view ends.
  return ViewOfMemory(tensor.data + tensor.byte_offset, dtype, shape, strides, std::move(capsule));
}

}  // namespace lampo::python
