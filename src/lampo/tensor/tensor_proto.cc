#include "lampo/tensor/tensor_proto.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "lampo/base/checked.h"
#include "lampo/base/error.h"
#include "lampo/proto/messages.h"
#include "lampo/tensor/convert.h"
#include "lampo/tensor/sparse_allowance.h"

namespace lampo {
namespace {

static_assert(std::endian::native == std::endian::little, "raw_data is used as it lies in files");

// Copying a tensor this small costs less than keeping its page of the file resident.
constexpr int64_t kLargestCopiedTensor = 4096;

int64_t PackedBytes(DataType dtype, int64_t count) {
  return DivideRoundUp(CheckedMul(count, ElementBits(dtype)), 8);
}

void RequireLength(std::string_view field, size_t found, int64_t wanted, DataType dtype,
                   const Shape& shape) {
  if (static_cast<int64_t>(found) != wanted) {
    Fail(ErrorKind::kInvalidModel, "{}{} needs {} of length {}, but its length is {}", dtype, shape,
         field, wanted, found);
  }
}

// Elements narrower than a byte follow one another from the lowest bit up, across bytes.
Tensor UnpackBits(DataType dtype, const Shape& shape, const uint8_t* packed) {
  Tensor tensor(dtype, shape);
  auto* elements = reinterpret_cast<uint8_t*>(tensor.mutable_bytes());
  const int bits = ElementBits(dtype);
  for (int64_t i = 0; i < tensor.size(); ++i) {
    const int64_t byte = i * bits / 8;
    const auto shift = static_cast<int>(i * bits % 8);
    const unsigned pair = packed[byte] | (shift + bits > 8 ? packed[byte + 1] << 8 : 0);
    elements[i] = (pair >> shift) & ((1U << bits) - 1);
  }
  return tensor;
}

Bytes PackBits(const Tensor& tensor) {
  const Buffer buffer = AllocateBuffer(PackedBytes(tensor.dtype(), tensor.size()));
  auto* packed = buffer.As<uint8_t>();
  std::memset(packed, 0, buffer.size);
  const int bits = ElementBits(tensor.dtype());
  for (int64_t i = 0; i < tensor.size(); ++i) {
    const int64_t byte = i * bits / 8;
    const auto shift = static_cast<int>(i * bits % 8);
    const unsigned pair = (static_cast<unsigned>(tensor.bytes()[i]) & ((1U << bits) - 1)) << shift;
    packed[byte] |= pair & 0xFF;
    if (shift + bits > 8) packed[byte + 1] |= pair >> 8;
  }
  return Bytes(buffer);
}

Tensor FromRawData(DataType dtype, const Shape& shape, const Bytes& raw) {
  const int64_t count = ElementCount(shape);
  RequireLength("raw_data", raw.size(), PackedBytes(dtype, count), dtype, shape);
  const auto* bytes = reinterpret_cast<const uint8_t*>(raw.data());
  if (ElementBits(dtype) < 8) return UnpackBits(dtype, shape, bytes);
  if (dtype == kBool && std::any_of(bytes, bytes + count, [](uint8_t byte) { return byte > 1; })) {
    return Convert(Tensor::Wrap(kUint8, shape, bytes), kBool);
  }
  const Tensor view = Tensor::Wrap(dtype, shape, bytes, raw.owner());
  return view.byte_size() <= kLargestCopiedTensor ? view.Clone() : view.Owned();
}

// Each entry holds one element in its low bytes, or one part of a complex number.
template <typename Entry>
Tensor FromEntries(DataType dtype, const Shape& shape, std::string_view field,
                   const std::vector<Entry>& entries) {
  const int64_t parts = IsComplex(dtype) ? 2 : 1;
  RequireLength(field, entries.size(), CheckedMul(ElementCount(shape), parts), dtype, shape);
  Tensor tensor(dtype, shape);
  const int64_t width = ElementSize(dtype) / parts;
  if (width == sizeof(Entry)) {
    if (!entries.empty()) std::memcpy(tensor.mutable_bytes(), entries.data(), tensor.byte_size());
    return tensor;
  }
  for (size_t i = 0; i < entries.size(); ++i) {
    std::memcpy(tensor.mutable_bytes() + i * width, &entries[i], width);
  }
  return tensor;
}

Tensor FromInt32Data(DataType dtype, const Shape& shape, const std::vector<int32_t>& entries) {
  const int bits = ElementBits(dtype);
  if (bits == 2 || bits == 4) {
    RequireLength("int32_data", entries.size(), PackedBytes(dtype, ElementCount(shape)), dtype,
                  shape);
    const std::vector<uint8_t> packed(entries.begin(), entries.end());
    return UnpackBits(dtype, shape, packed.data());
  }
  if (dtype != kBool) return FromEntries(dtype, shape, "int32_data", entries);
  RequireLength("int32_data", entries.size(), ElementCount(shape), dtype, shape);
  return Convert(Tensor::Wrap(kInt32, shape, entries.data()), kBool);
}

Tensor ReadTensorProto(const TensorProto& proto) {
  if (*proto.data_location == TensorProto::EXTERNAL) {
    std::string location;
    for (const StringStringEntryProto& entry : proto.external_data) {
      if (*entry.key == "location") location = *entry.value;
    }
    Fail(ErrorKind::kInvalidModel,
         "its external data, in {}, is not loaded; open the model by its path, with that file "
         "beside it",
         Quote(location));
  }
  if (proto.segment.has_value()) Fail(ErrorKind::kUnsupported, "tensor segments are not supported");
  const DataType dtype = DataTypeFromOnnx(*proto.data_type);
  const Shape shape(proto.dims.begin(), proto.dims.end());
  if (dtype == kString) {
    RequireLength("string_data", proto.string_data.size(), ElementCount(shape), dtype, shape);
    return Tensor::From(shape, proto.string_data);
  }
  if (!proto.raw_data->empty()) return FromRawData(dtype, shape, *proto.raw_data);
  switch (dtype) {
    case kFloat32:
    case kComplex64:
      return FromEntries(dtype, shape, "raw_data or float_data", proto.float_data);
    case kFloat64:
    case kComplex128:
      return FromEntries(dtype, shape, "raw_data or double_data", proto.double_data);
    case kInt64:
      return FromEntries(dtype, shape, "raw_data or int64_data", proto.int64_data);
    case kUint32:
    case kUint64:
      return FromEntries(dtype, shape, "raw_data or uint64_data", proto.uint64_data);
    default:
      return FromInt32Data(dtype, shape, proto.int32_data);
  }
}

}  // namespace

Tensor ViewTensorProto(const TensorProto& proto) {
  return WithContext(
      [&] { return proto.name->empty() ? "tensor" : "tensor " + Quote(*proto.name); },
      [&] { return ReadTensorProto(proto); });
}

Tensor TensorFromProto(const TensorProto& proto) { return ViewTensorProto(proto).Aligned(); }

Tensor TensorFromProto(const SparseTensorProto& proto) {
  const Tensor values = TensorFromProto(*proto.values);
  const Tensor indices =
      proto.indices.has_value() ? TensorFromProto(*proto.indices) : Tensor(kInt64, {0});
  const Shape shape(proto.dims.begin(), proto.dims.end());
  // Indices are either offsets into the dense tensor or rows of coordinates.
  const Shape bounds = indices.rank() == 1 ? Shape{ElementCount(shape)} : shape;
  const auto width = static_cast<int64_t>(bounds.size());
  if (!IsInteger(indices.dtype()) || values.rank() != 1 ||
      (indices.shape() != values.shape() && indices.shape() != Shape{values.size(), width})) {
    Fail(ErrorKind::kInvalidModel, "a sparse tensor of shape {} has values {} but indices {}",
         shape, values, indices);
  }
  detail::SparseAllowance().Spend(proto);
  Tensor dense = Tensor::Zeros(values.dtype(), shape);
  const std::vector<int64_t> coordinates = ToVector<int64_t>(indices);
  const int64_t size = ElementSize(dense.dtype());
  for (int64_t i = 0; i < values.size(); ++i) {
    int64_t offset = 0;
    for (int64_t axis = 0; axis < width; ++axis) {
      const int64_t index = coordinates[i * width + axis];
      if (index < 0 || index >= bounds[axis]) {
        Fail(ErrorKind::kInvalidModel, "a sparse tensor of shape {} has the index {}", shape,
             index);
      }
      offset = offset * bounds[axis] + index;
    }
    CopyElements(dense.dtype(), values.bytes() + i * size, dense.mutable_bytes() + offset * size,
                 1);
  }
  return dense;
}

TensorProto TensorToProto(const Tensor& tensor, std::string_view name) {
  TensorProto proto;
  if (!name.empty()) proto.name = name;
  proto.data_type = static_cast<int32_t>(tensor.dtype());
  proto.dims.assign(tensor.shape().begin(), tensor.shape().end());
  if (tensor.dtype() == kString) {
    const auto strings = tensor.Span<std::string>();
    proto.string_data.assign(strings.begin(), strings.end());
  } else if (ElementBits(tensor.dtype()) < 8) {
    proto.raw_data = PackBits(tensor);
  } else {
    const Tensor owned = tensor.Owned();
    proto.raw_data = Bytes({owned.bytes(), static_cast<size_t>(owned.byte_size())}, owned.owner());
  }
  return proto;
}

}  // namespace lampo
