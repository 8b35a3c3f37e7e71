#include "lampo/tensor/tensor.h"

#include <cstring>
#include <new>
#include <utility>

#include "lampo/base/error.h"
#include "lampo/base/memory_meter.h"

namespace lampo {
namespace {

struct StringStorage final : Storage {
  explicit StringStorage(int64_t bytes) : charge(bytes) {}
  MemoryMeter::Charge charge;
  std::vector<std::string> strings;
};

}  // namespace

Tensor::Tensor() = default;
Tensor::Tensor(const Tensor& other) = default;
Tensor::Tensor(Tensor&& other) noexcept = default;
Tensor& Tensor::operator=(const Tensor& other) = default;
Tensor& Tensor::operator=(Tensor&& other) noexcept = default;
Tensor::~Tensor() = default;

Tensor::Tensor(DataType dtype, Shape shape) : Tensor(Wrap(dtype, std::move(shape), nullptr)) {
  Allocate();
}

Tensor Tensor::Zeros(DataType dtype, Shape shape) {
  Tensor tensor(dtype, std::move(shape));
  if (dtype != kString) std::memset(tensor.data_, 0, tensor.byte_size());
  return tensor;
}

Tensor Tensor::Wrap(DataType dtype, Shape shape, const void* data,
                    std::shared_ptr<const Storage> owner) {
  const Shape dims = std::move(shape);
  Tensor tensor;
  tensor.Reset(dtype, dims);
  tensor.SetData(data, std::move(owner));
  return tensor;
}

void Tensor::Reset(DataType dtype, std::span<const int64_t> dims) {
  if (dtype == kUndefined) Fail("a tensor needs an element type");
  const int64_t size = ElementCount(dims);
  if (int64_t bytes = 0; __builtin_mul_overflow(size, ElementSize(dtype), &bytes)) {
    Fail(ErrorKind::kOutOfMemory, "out of memory: {}{} cannot be held", dtype, Shape(dims));
  }
  dtype_ = dtype;
  size_ = size;
  shape_.resize(dims.size());
  std::copy(dims.begin(), dims.end(), shape_.begin());
  SetData(nullptr);
}

void Tensor::Allocate() {
  if (dtype_ != kString) {
    Buffer buffer = AllocateBuffer(byte_size());
    SetData(buffer.data, std::move(buffer.owner));
    return;
  }
  auto storage = std::make_shared<StringStorage>(byte_size());
  try {
    storage->strings.resize(size_);
  } catch (const std::bad_alloc&) {
    Fail(ErrorKind::kOutOfMemory, "out of memory: cannot allocate {} strings", size_);
  }
  const std::string* strings = storage->strings.data();
  SetData(strings, std::move(storage));
}

Tensor Tensor::Clone() const {
  if (!defined()) return {};
  Tensor copy(dtype_, shape_);
  CopyElements(dtype_, data_, copy.data_, size_);
  return copy;
}

bool Tensor::is_aligned() const {
  const auto alignment = static_cast<uintptr_t>(std::clamp<int64_t>(ElementSize(dtype_), 1, 8));
  return (reinterpret_cast<uintptr_t>(data_) & (alignment - 1)) == 0;
}

Tensor Tensor::Reshaped(Shape shape) const {
  Tensor view = Wrap(dtype_, std::move(shape), data_, owner_);
  view.RequireSize(size_);
  return view;
}

void Tensor::Evict() const {
  if (owner_) owner_->Evict({data_, static_cast<size_t>(byte_size())});
}

void Tensor::RequireSize(size_t count) const {
  if (static_cast<int64_t>(count) != size_) {
    Fail("shape {} holds {} elements, but there are {}", shape_, size_, count);
  }
}

void Tensor::FailAccess(DataType wanted) const {
  if (wanted != dtype_) Fail("a tensor of {} was read as {}", dtype_, wanted);
  Fail(ErrorKind::kInternal, "the elements of {} are misaligned; use Aligned()", *this);
}

std::string ToString(const Tensor& tensor) {
  return Format("{}{}", tensor.dtype(), tensor.shape());
}

void CopyElements(DataType dtype, const std::byte* from, std::byte* to, int64_t count) {
  if (count == 0 || from == to) return;
  if (dtype == kString) {
    std::copy_n(reinterpret_cast<const std::string*>(from), count,
                reinterpret_cast<std::string*>(to));
  } else {
    std::memcpy(to, from, count * ElementSize(dtype));
  }
}

void FillElements(DataType dtype, const std::byte* value, std::byte* to, int64_t count) {
  if (count == 0) return;
  CopyElements(dtype, value, to, 1);
  // Each copy doubles what is filled, up to a block that stays in the first-level cache.
  constexpr int64_t kLargestBlock = 1024;
  for (int64_t filled = 1; filled < count;) {
    const int64_t block = std::min({filled, count - filled, kLargestBlock});
    CopyElements(dtype, to, to + filled * ElementSize(dtype), block);
    filled += block;
  }
}

}  // namespace lampo
