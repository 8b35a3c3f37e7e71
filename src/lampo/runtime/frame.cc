#include "lampo/runtime/frame.h"

#include <chrono>
#include <utility>

#include "lampo/base/cancellation.h"
#include "lampo/base/error.h"
#include "lampo/runtime/executable.h"
#include "lampo/runtime/node_profile.h"
#include "lampo/shapes/inference.h"
#include "lampo/tensor/convert.h"

namespace lampo {
namespace {

// The seed of the `index`th of the things that share `seed`: the nodes of a graph, or the runs of a
// node's subgraphs. The mix is one to one, so no two of them get the same.
std::optional<uint64_t> SeedOfPart(std::optional<uint64_t> seed, uint64_t index) {
  if (!seed) return std::nullopt;
  const auto mix = [](uint64_t word) {
    word = (word ^ (word >> 32)) * 0x9E3779B97F4A7C15;
    return word ^ (word >> 29);
  };
  return mix(mix(*seed) + index + 1);
}

class StepSubgraphs final : public SubgraphRunner {
 public:
  StepSubgraphs(const Node& node, std::span<const std::unique_ptr<const Executable>> compiled,
                std::span<const Value> slots, const RunControl& control)
      : node_(node), compiled_(compiled), slots_(slots), control_(control) {}

  std::vector<Value> Run(std::string_view attribute, std::span<const Value> inputs) const override {
    const size_t index = SubgraphIndex(node_, attribute);
    const Subgraph& subgraph = node_.subgraphs[index];
    std::vector<Value> all;
    all.reserve(inputs.size() + subgraph.capture_count);
    all.assign(inputs.begin(), inputs.end());
    for (int i = 0; i < subgraph.capture_count; ++i) all.push_back(Captured(subgraph, i));
    const RunOptions options{.seed = SeedOfPart(control_.seed, runs_++)};
    std::vector<Value> outputs =
        WithContext([&] { return attribute; }, [&] { return compiled_[index]->Run(all, options); });
    for (Value& output : outputs) {
      // It may be a weight inside a file, and planned steps take their inputs as aligned.
      if (!output.tensor().is_aligned()) output = output.Clone();
    }
    return outputs;
  }

  std::vector<SymTensor> Infer(std::string_view attribute,
                               std::span<const SymTensor> inputs) const override {
    const Subgraph& subgraph = node_.subgraphs[SubgraphIndex(node_, attribute)];
    std::vector<SymTensor> all(inputs.begin(), inputs.end());
    for (int i = 0; i < subgraph.capture_count; ++i)
      all.push_back(SymTensor::Of(Captured(subgraph, i)));
    return InferSubgraph(subgraph, all);
  }

 private:
  const Value& Captured(const Subgraph& subgraph, int index) const {
    return slots_[node_.inputs[subgraph.first_capture + index]];
  }

  const Node& node_;
  std::span<const std::unique_ptr<const Executable>> compiled_;
  std::span<const Value> slots_;
  const RunControl& control_;
  mutable uint64_t runs_ = 0;
};

// Lets go of a value's memory, unless that is the arena's. A tensor keeps its shape for next time.
void Drop(Value& value) {
  if (!value.is_tensor()) {
    value = Value();
  } else if (value.tensor().owner()) {
    value.tensor().SetData(nullptr);
  }
}

}  // namespace

Frame::Frame(const Program& program, Arena::Policy policy)
    : program_(program),
      slots_(program.graph_.value_count()),
      registers_(program.sizes_.initial_registers()),
      set_in_run_(registers_.size()),
      block_bytes_(program.plan_.blocks.size()),
      arena_(policy) {
  if (!program.runnable_) Fail(ErrorKind::kInternal, "the weights were counted, but not packed");
  const Graph& graph = program.graph_;
  for (ValueId id = 0; id < graph.value_count(); ++id) {
    if (graph.value(id).used()) slots_[id] = graph.value(id).info.constant;
  }
  for (const Program::Binding& list : program.expression_lists_) {
    const SymTensor& info = graph.value(list.value).info;
    const Tensor& memory = lists_.emplace_back(info.dtype(), ToShape(info.shape.value()).value());
    // Borrowed, so that whoever keeps it takes a copy: the next run overwrites it.
    slots_[list.value] = Tensor::Wrap(memory.dtype(), memory.shape(), memory.bytes());
  }
  const auto slot = [&](ValueId id) { return id == kNoValue ? nullptr : &slots_[id]; };
  for (const Program::Step& step : program.steps_) {
    Operands& operands = operands_.emplace_back();
    for (int i = 0; i < step.node->op->input_count(); ++i) {
      operands.inputs.push_back(slot(step.node->inputs[i]));
    }
    for (const ValueId output : step.node->outputs) operands.outputs.push_back(slot(output));
  }
}

std::optional<std::vector<Value>> Frame::Run(std::span<const Value> inputs,
                                             const RunOptions& options) {
  if (!Fit(inputs)) return std::nullopt;
  Execute(inputs, options);
  std::vector<Value> outputs;
  outputs.reserve(program_.graph_.outputs().size());
  for (int i = 0; i < std::ssize(program_.graph_.outputs()); ++i) outputs.push_back(OwnedOutput(i));
  Release();
  return outputs;
}

bool Frame::Fit(std::span<const Value> inputs) {
  if (program_.kind_ != Program::Kind::kPlanned) return true;
  bool changed = !bound_ || !arena_.KeepForRun();
  bound_ = false;
  bound_ = ReadSizes(inputs, changed) && (!changed || Bind());
  return bound_;
}

const Tensor* Frame::PlannedOutput(int output) const {
  const ValueId id = program_.graph_.outputs()[output].value;
  const bool planned =
      program_.kind_ == Program::Kind::kPlanned && program_.result_shape_of_[id] >= 0;
  return planned ? &slots_[id].tensor() : nullptr;
}

void Frame::Lend(int output, const Buffer& memory) {
  lent_.resize(slots_.size());
  lent_[ViewSource(program_.graph_, program_.graph_.outputs()[output].value)] = memory;
}

void Frame::Execute(std::span<const Value> inputs, const RunOptions& options) {
  const Graph& graph = program_.graph_;
  detail::Cancellation* const cancellation = detail::Cancellation::Current();
  if (operands_.empty()) detail::Cancellation::Check(cancellation);  // a Loop's body may be empty
  for (size_t i = 0; i < inputs.size(); ++i) slots_[graph.inputs[i].value] = inputs[i];
  seed_ = options.seed;

  if (options.profile != nullptr) {
    RunTimedSteps(*options.profile);
  } else {
    for (size_t index = 0; index < operands_.size(); ++index) {
      detail::Cancellation::Check(cancellation);
      RunStep(index);
      for (const ValueId id : program_.plan_.steps[index].last_uses) Drop(slots_[id]);
    }
  }
}

Value Frame::OwnedOutput(int output) const {
  const Value& value = Output(output);
  return value.is_tensor() ? value.tensor().Owned() : value;
}

void Frame::Release() {
  const Graph& graph = program_.graph_;
  for (int i = 0; i < std::ssize(graph.outputs()); ++i) {
    const ValueId id = graph.outputs()[i].value;
    if (graph.value(id).producer != kNoNode) Drop(slots_[id]);
    if (!lent_.empty()) lent_[ViewSource(graph, id)] = {};
  }
  for (const Port& input : graph.inputs) Drop(slots_[input.value]);
}

// Sets the registers of the symbols from the inputs' shapes. False if the inputs do not fit.
bool Frame::ReadSizes(std::span<const Value> inputs, bool& changed) {
  ++run_;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Program::Binding& binding = program_.input_shapes_[i];
    const SymTensor& planned = program_.graph_.value(binding.value).info;
    if (planned.type.known() && planned.type != inputs[i].type()) return false;
    if (!planned.shape) continue;
    const Shape& shape = inputs[i].tensor().shape();
    if (shape.size() != planned.shape->size()) return false;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      const int index = binding.registers[axis];
      const bool free = !(*planned.shape)[axis].is_constant() && set_in_run_[index] != run_;
      set_in_run_[index] = run_;
      if (registers_[index] == shape[axis]) continue;
      if (!free) return false;
      registers_[index] = shape[axis];
      changed = true;
    }
  }
  return true;
}

// Gives every planned tensor its shape and every block its place. False if a guard fails.
bool Frame::Bind() {
  if (!program_.sizes_.Run(registers_)) return false;
  PlaceBlocks();
  for (const Program::Binding& binding : program_.result_shapes_) {
    Tensor& tensor = slots_[binding.value].tensor();
    tensor.Reset(program_.graph_.value(binding.value).info.dtype(), DimsOf(binding));
  }
  for (size_t i = 0; i < lists_.size(); ++i) {
    const DataType dtype = lists_[i].dtype();
    std::byte* element = lists_[i].mutable_bytes();
    for (const int index : program_.expression_lists_[i].registers) {
      ConvertElements(kInt64, &registers_[index], dtype, element, 1);
      element += ElementSize(dtype);
    }
  }
  return true;
}

void Frame::PlaceBlocks() {
  for (size_t block = 0; block < block_bytes_.size(); ++block) {
    block_bytes_[block] = registers_[program_.block_registers_[block]];
  }
  placement_.Fit(program_.plan_.blocks, program_.layouts_, block_bytes_, arena_.room());
  arena_.Reserve(placement_.arena_bytes());
}

Shape Frame::DimsOf(const Program::Binding& binding) const {
  Shape dims;
  for (const int index : binding.registers) dims.push_back(registers_[index]);
  return dims;
}

void Frame::GiveMemory(ValueId id) {
  const int block = program_.plan_.block_of[id];
  Tensor& tensor = slots_[id].tensor();
  if (block != kNoBlock) return tensor.SetData(BlockAddress(block));
  // A deferred view may yet find that its source has another size than the plan's.
  if (lent_.empty() || lent_[id].data == nullptr || lent_[id].size < tensor.byte_size())
    return tensor.Allocate();
  tensor.SetData(lent_[id].data, lent_[id].owner);
}

void Frame::RunTimedSteps(std::vector<NodeProfile>& profile) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point first = Clock::now();
  for (size_t index = 0; index < operands_.size(); ++index) {
    detail::Cancellation::Check(detail::Cancellation::Current());
    const Clock::time_point start = Clock::now();
    RunStep(index);
    const Clock::time_point end = Clock::now();
    NodeProfile& node = profile.emplace_back(ProfileOf(*program_.steps_[index].node, slots_));
    node.seconds = std::chrono::duration<double>(end - start).count();
    node.start_seconds = std::chrono::duration<double>(start - first).count();
    for (const ValueId id : program_.plan_.steps[index].last_uses) Drop(slots_[id]);
  }
}

void Frame::RunStep(size_t index) {
  // Rewriting keeps a node's position, so every form of the model draws the same values.
  control_.seed = SeedOfPart(seed_, program_.steps_[index].node->position);
  WithContext(
      [&] { return program_.steps_[index].node->op->Describe(); },
      [&] { program_.plan_.steps[index].settled ? RunSettled(index) : RunDeferred(index); });
}

void Frame::RunSettled(size_t index) {
  const Program::Step& step = program_.steps_[index];
  const PlannedStep& planned = program_.plan_.steps[index];
  const Operands& operands = operands_[index];
  if (planned.is_view) {
    const Tensor& source = operands.inputs[0]->tensor();
    operands.outputs[0]->tensor().SetData(source.bytes(), source.owner());
    return;
  }
  for (const ValueId id : step.node->outputs) {
    if (id != kNoValue) GiveMemory(id);
  }
  std::span<std::byte> scratch;
  if (const int block = planned.scratch_block; block != kNoBlock) {
    scratch = {BlockAddress(block), static_cast<size_t>(block_bytes_[block])};
  }
  step.kernel->Run(
      {operands.inputs, operands.outputs, scratch, &program_.pool_, nullptr, &control_});
}

void Frame::RunDeferred(size_t index) {
  const Program::Step& step = program_.steps_[index];
  const Operands& operands = operands_[index];
  const ValueIds& outputs = step.node->outputs;
  NodeKernel::Needs needs = step.kernel->Infer(operands.inputs, program_.pool_.size());

  if (program_.plan_.steps[index].is_view && needs.outputs[0].defined()) {
    slots_[outputs[0]] = operands.inputs[0]->tensor().Reshaped(needs.outputs[0].shape());
    return CheckAgainstPlan(outputs[0], slots_[outputs[0]]);
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] == kNoValue) continue;
    Value& slot = slots_[outputs[i]] = std::move(needs.outputs[i]);
    if (!slot.defined()) continue;
    CheckAgainstPlan(outputs[i], slot);
    GiveMemory(outputs[i]);
  }
  const StepSubgraphs subgraphs(*step.node, step.subgraphs, slots_, control_);
  step.kernel->RunUnplanned(
      {operands.inputs, operands.outputs, {}, &program_.pool_, &subgraphs, &control_},
      needs.scratch_bytes);
  for (const ValueId id : outputs) {
    if (id != kNoValue) CheckAgainstPlan(id, slots_[id]);
  }
}

// Later steps trust the plan, so a result that departs from it must stop the run.
void Frame::CheckAgainstPlan(ValueId id, const Value& value) const {
  if (program_.kind_ != Program::Kind::kPlanned) return;
  const SymTensor& planned = program_.graph_.value(id).info;
  const int sized = program_.result_shape_of_[id];
  if ((planned.type.known() && planned.type != value.type()) ||
      (sized >= 0 && value.tensor().shape() != DimsOf(program_.result_shapes_[sized]))) {
    Fail("a result is {}, but the rest of the model needs {}", SymTensor::Of(value), planned);
  }
}

}  // namespace lampo
