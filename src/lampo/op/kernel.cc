#include "lampo/op/kernel.h"

#include <utility>

#include "lampo/base/checked.h"
#include "lampo/base/error.h"
#include "lampo/base/weight_store.h"
#include "lampo/op/run_control.h"

namespace lampo {

WeightStore& PrepareContext::store() const {
  return store_ != nullptr ? *store_ : WeightStore::Plain();
}

const Tensor* PrepareContext::Constant(int index) const {
  const bool offered = index < 64 && op_.HasInput(index) && Input(index).is_constant();
  return offered ? &Input(index).constant : nullptr;
}

void PrepareContext::Release(int index) {
  if (Constant(index) != nullptr) released_ |= uint64_t{1} << index;
}

const RunControl& RuntimeContext::control() const {
  static const RunControl kDefault;
  return setup_.control != nullptr ? *setup_.control : kDefault;
}

Tensor& RuntimeContext::AllocateOutput(int index, DataType dtype, Shape shape) {
  SetOutput(index, Tensor(dtype, std::move(shape)));
  return Output(index);
}

void RuntimeContext::SetOutput(int index, Value value) {
  if (!HasOutput(index)) return;
  const bool borrowed = value.is_tensor() && !value.tensor().owner();
  *setup_.outputs[index] = borrowed ? value.Clone() : std::move(value);
}

std::byte* RuntimeContext::TakeScratch(int64_t bytes) {
  if (bytes == 0) return nullptr;
  const int64_t start = RoundUp(scratch_used_, kAlignment);
  if (bytes < 0 || bytes > static_cast<int64_t>(setup_.scratch.size()) - start) {
    Fail(ErrorKind::kInternal, "the kernel asked for {} bytes of scratch memory, but declared {}",
         start + bytes, setup_.scratch.size());
  }
  scratch_used_ = start + bytes;
  return setup_.scratch.data() + start;
}

const SubgraphRunner& RuntimeContext::subgraphs() const {
  if (setup_.subgraphs == nullptr) {
    Fail(ErrorKind::kUnsupported, "a node with a subgraph can only run inside a session");
  }
  return *setup_.subgraphs;
}

std::vector<Value> RuntimeContext::RunSubgraph(std::string_view attribute,
                                               std::span<const Value> inputs) const {
  return subgraphs().Run(attribute, inputs);
}

std::vector<SymTensor> RuntimeContext::InferSubgraph(std::string_view attribute,
                                                     std::span<const SymTensor> inputs) const {
  return subgraphs().Infer(attribute, inputs);
}

void ViewKernel::Run(RuntimeContext& rt) const {
  if (!rt.InputValue(0).is_tensor()) return rt.SetOutput(0, rt.InputValue(0));
  const Tensor& input = rt.Input(0);
  CopyElements(input.dtype(), input.bytes(), rt.Output(0).mutable_bytes(), input.size());
}

}  // namespace lampo
