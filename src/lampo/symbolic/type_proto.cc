#include "lampo/symbolic/type_proto.h"

#include "lampo/base/error.h"
#include "lampo/proto/messages.h"
#include "lampo/tensor/container_type.h"
#include "lampo/tensor/tensor_proto.h"

namespace lampo {
namespace {

SymTensor DeclaredTensor(int32_t elem_type, const Child<TensorShapeProto>& declared) {
  SymTensor tensor(elem_type == 0 ? kUndefined : DataTypeFromOnnx(elem_type));
  if (!declared.has_value()) return tensor;
  if (declared->dim.size() > kMaxRank) {
    Fail("rank {} is above the limit of {}", declared->dim.size(), kMaxRank);
  }
  SymShape shape = UnknownShape(declared->dim.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const TensorShapeProto::Dimension& dim = declared->dim[axis];
    if (dim.dim_value.has_value() && *dim.dim_value >= 0) {
      shape[axis] = *dim.dim_value;
    } else if (!dim.dim_param->empty() && *dim.dim_param != "?") {
      shape[axis] = SymDim::Symbol(*dim.dim_param);
    }
  }
  tensor.shape = std::move(shape);
  return tensor;
}

template <typename Proto>
SymTensor Outline(const Proto& proto, int32_t element_type) {
  constexpr int64_t kMostShapeReals = 64;
  const DataType dtype = DataTypeFromOnnx(element_type);
  const int64_t most = IsInteger(dtype) || dtype == kBool ? kMostShapeIntegers : kMostShapeReals;
  if (ElementCount(proto.dims) <= most) {
    try {
      return SymTensor::Of(TensorFromProto(proto));
    } catch (const Error&) {
      // Its data is in a file that was not loaded, or is the checker's to complain about.
    }
  }
  return {dtype, ToSymShape(proto.dims)};
}

}  // namespace

SymTensor SymTensorFromProto(const TypeProto& proto) {
  if (proto.tensor_type.has_value()) {
    return DeclaredTensor(*proto.tensor_type->elem_type, proto.tensor_type->shape);
  }
  if (proto.sparse_tensor_type.has_value()) {
    return DeclaredTensor(*proto.sparse_tensor_type->elem_type, proto.sparse_tensor_type->shape);
  }
  if (proto.sequence_type.has_value()) {
    const SymTensor item = SymTensorFromProto(*proto.sequence_type->elem_type);
    return {SequenceTypeOf(item.type), item.shape};
  }
  if (proto.optional_type.has_value()) {
    const SymTensor item = SymTensorFromProto(*proto.optional_type->elem_type);
    return {OptionalTypeOf(item.type), item.shape};
  }
  if (proto.map_type.has_value()) {
    const DataType key = DataTypeFromOnnx(*proto.map_type->key_type);
    const ValueType value = SymTensorFromProto(*proto.map_type->value_type).type;
    if ((key != kInt64 && key != kString) || !value.is_tensor()) {
      Fail(ErrorKind::kUnsupported, "no operator takes a map from {} to {}", key, value);
    }
    return {{key == kInt64 ? ValueForm::kInt64Map : ValueForm::kStringMap, value.dtype}};
  }
  if (proto.opaque_type.has_value())
    Fail(ErrorKind::kUnsupported, "no operator takes opaque types");
  return {};
}

SymTensor OutlineOfWeight(const TensorProto& proto) {
  return WithContext([&] { return "tensor " + Quote(*proto.name); },
                     [&] { return Outline(proto, *proto.data_type); });
}

SymTensor OutlineOfWeight(const SparseTensorProto& proto) {
  return Outline(proto, *proto.values->data_type);
}

TypeProto SymTensorToProto(const SymTensor& tensor) {
  TypeProto proto;
  const ValueType type = tensor.type;
  if (!type.known()) return proto;
  if (type.is_tensor()) {
    TypeProto::Tensor& declared = proto.tensor_type.Mutable();
    declared.elem_type = static_cast<int32_t>(type.dtype);
    if (!tensor.shape) return proto;
    TensorShapeProto& shape = declared.shape.Mutable();
    for (const SymDim& size : *tensor.shape) {
      TensorShapeProto::Dimension& dim = shape.dim.Add();
      if (size.is_constant()) {
        dim.dim_value = size.constant();
      } else if (size.is_known()) {
        dim.dim_param = ToString(size);
      }
    }
    return proto;
  }
  TypeProto item = SymTensorToProto({type.item(), tensor.shape});
  if (type.is_map()) {
    TypeProto::Map& map = proto.map_type.Mutable();
    map.key_type = static_cast<int32_t>(type.form == ValueForm::kInt64Map ? kInt64 : kString);
    map.value_type = std::move(item);
  } else if (type.is_optional()) {
    proto.optional_type.Mutable().elem_type = std::move(item);
  } else {
    proto.sequence_type.Mutable().elem_type = std::move(item);
  }
  return proto;
}

}  // namespace lampo
