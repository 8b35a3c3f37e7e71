#include "fuzz/value_mutator.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "lampo/base/error.h"
#include "lampo/tensor/convert.h"
#include "lampo/tensor/tensor_proto.h"

namespace lampo::fuzz {
namespace {

constexpr int64_t kMostRewrittenElements = 8192;

void RequireSmall(std::span<const int64_t> dims) {
  if (ElementCount(dims) > kMostRewrittenElements) Fail("the tensor is too large to rewrite");
}

Tensor Read(const TensorProto& tensor) {
  RequireSmall(tensor.dims);
  return TensorFromProto(tensor).Clone();
}

void MutateText(std::string& text, Random& random) {
  static constexpr const char* kPieces[] = {
      "", " ", ",", "...", "->", "a", "i", "Z", "-1", "1e999", "nan", "(", "*", "\xC3\xA9", "\xFF"};
  const size_t at = random.Below(text.size() + 1);
  const size_t count = random.OneIn(4) ? text.size() : random.Below(2);
  text.replace(at, count, random.Among(kPieces));
}

// Changes one item, all items, or the length.
template <typename T, typename Change>
void MutateList(std::vector<T>& list, Random& random, const Change& change) {
  const int64_t way = list.empty() ? 0 : random.Below(8);
  if (way == 0) {
    const T item = list.empty() ? T() : random.Among(list);
    list.insert(list.end(), random.OneIn(8) ? random.Size() : 1 + random.Below(4), item);
    if (random.OneIn(2) && !list.empty()) change(list.back());
  } else if (way == 1) {
    list.resize(random.OneIn(2) ? list.size() - 1 : random.Below(list.size()));
  } else if (way == 2) {
    change(list[0]);
    std::fill(list.begin(), list.end(), T(list[0]));
  } else if (way == 3) {
    T& first = random.Among(list);
    std::swap(first, random.Among(list));
  } else {
    change(random.Among(list));
  }
}

void MutateElement(Tensor& tensor, int64_t index, Random& random) {
  std::byte* element = tensor.mutable_bytes() + index * ElementSize(tensor.dtype());
  if (tensor.dtype() == kString) {
    MutateText(tensor.MutableData<std::string>()[index], random);
  } else if (IsFloat(tensor.dtype())) {
    const double number = random.Real(ElementAs<double>(tensor, index));
    ConvertElements(kFloat64, &number, tensor.dtype(), element, 1);
  } else {
    const int64_t number = random.Integer(ElementAs<int64_t>(tensor, index));
    ConvertElements(kInt64, &number, tensor.dtype(), element, 1);
  }
}

void MutateElements(TensorProto& proto, Random& random) {
  Tensor tensor = Read(proto);
  if (tensor.size() == 0) return;
  if (random.OneIn(4)) {
    MutateElement(tensor, 0, random);
    FillElements(tensor.dtype(), tensor.bytes(), tensor.mutable_bytes(), tensor.size());
  } else {
    MutateElement(tensor, random.Below(tensor.size()), random);
  }
  proto = TensorToProto(tensor, *proto.name);
}

void MutateShape(TensorProto& tensor, Random& random) {
  std::vector<int64_t> dims = tensor.dims;
  // An empty tensor may have other axes of any length.
  const bool empty = std::count(dims.begin(), dims.end(), 0) > 0 || random.OneIn(8);
  MutateList(dims, random, [&](int64_t& dim) { dim = random.Size(); });
  if (empty && dims.size() > 1) {
    const int64_t size = random.Integer(1);
    random.Among(dims) = size;
    random.Among(dims) = 0;
  }
  Resize(tensor, Shape(dims.begin(), dims.end()));
}

}  // namespace

void Resize(TensorProto& tensor, const Shape& shape) {
  RequireSmall(shape);
  const Tensor old = Read(tensor);
  Tensor resized = Tensor::Zeros(old.dtype(), shape);
  for (int64_t done = 0; old.size() > 0 && done < resized.size(); done += old.size()) {
    CopyElements(old.dtype(), old.bytes(),
                 resized.mutable_bytes() + done * ElementSize(old.dtype()),
                 std::min(old.size(), resized.size() - done));
  }
  tensor = TensorToProto(resized, *tensor.name);
}

void Retype(TensorProto& tensor, DataType dtype) {
  const Tensor old = Read(tensor);
  const auto is_real = [](DataType type) { return type != kString && !IsComplex(type); };
  tensor = TensorToProto(is_real(old.dtype()) && is_real(dtype) ? Convert(old, dtype)
                                                                : Tensor::Zeros(dtype, old.shape()),
                         *tensor.name);
}

DataType AnyElementType(Random& random) {
  static constexpr DataType kUsual[] = {kFloat32, kFloat64, kFloat16, kBFloat16, kInt64,
                                        kInt32,   kInt8,    kUint8,   kBool,     kString};
  return random.OneIn(3) ? DataTypeFromOnnx(1 + random.Below(kDataTypeCount - 1))
                         : random.Among(kUsual);
}

TensorProto AnyTensor(DataType dtype, Random& random) {
  TensorProto tensor = TensorToProto(Tensor::From<int64_t>({3}, {1, 0, 2}));
  Shape shape(random.OneIn(2) ? random.Below(2) : random.Below(5));
  for (int64_t& dim : shape) dim = 1 + random.Below(4);
  Resize(tensor, shape);
  Retype(tensor, dtype);
  return tensor;
}

void MutateTensor(TensorProto& tensor, Random& random) {
  const int64_t way = random.Below(16);
  if (ElementCount(tensor.dims) > kMostRewrittenElements) {
    int64_t& first = random.Among(tensor.dims);
    std::swap(first, random.Among(tensor.dims));
  } else if (way == 0) {
    Retype(tensor, AnyElementType(random));
  } else if (way < 7) {
    MutateShape(tensor, random);
  } else {
    MutateElements(tensor, random);
  }
}

void MutateAttribute(AttributeProto& attribute, const AttrSchema* schema, Random& random) {
  const auto integer = [&](int64_t& number) { number = random.Integer(number); };
  const auto real = [&](float& number) {
    const double wide = random.Real(number);
    ConvertElements(kFloat64, &wide, kFloat32, &number, 1);
  };
  const auto text = [&](std::string& value) {
    if (schema == nullptr || schema->choices.empty()) return MutateText(value, random);
    value = random.Among(schema->choices);
  };
  switch (TypeOfAttribute(attribute)) {
    case AttrType::kInt:
      // Many are flags.
      if (*attribute.i >> 1 == 0 && random.OneIn(3)) return void(attribute.i = 1 - *attribute.i);
      return integer(attribute.i.Mutable());
    case AttrType::kFloat:
      return real(attribute.f.Mutable());
    case AttrType::kText:
      return text(attribute.s.Mutable());
    case AttrType::kIntList:
      return MutateList(attribute.ints, random, integer);
    case AttrType::kFloatList:
      return MutateList(attribute.floats, random, real);
    case AttrType::kTextList:
      return MutateList(attribute.strings, random, text);
    case AttrType::kTensor:
      if (!attribute.t.has_value()) attribute.t = AnyTensor(AnyElementType(random), random);
      return MutateTensor(attribute.t.Mutable(), random);
    case AttrType::kSparseTensor:
      return MutateList(attribute.sparse_tensor.Mutable().dims, random, integer);
    default:
      return;  // what is inside a graph or a type is reached directly
  }
}

}  // namespace lampo::fuzz
