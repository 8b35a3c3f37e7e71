#include "lampo/runtime/program.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "lampo/base/error.h"
#include "lampo/base/file_mapping.h"
#include "lampo/passes/fold_allowance.h"
#include "lampo/runtime/executable.h"
#include "lampo/runtime/frame.h"
#include "lampo/runtime/run_node.h"

namespace lampo {
namespace {

// A shape function may read a constant this small during the run, so it keeps its elements.
constexpr int64_t kLargestKeptConstant = 4096;
// A burst of concurrent runs leaves an arena for each. One goes after this many runs without it.
constexpr int kRunsBeforeDroppingFrame = 16;

// What the readers of one constant need of it.
struct ConstantNeeds {
  size_t unprepared_readers = 0;
  bool elements = false;
  bool alignment = false;
  bool copied = false;
  // Planned subgraphs count what they keep of it themselves.
  bool only_captured = true;
};

void SettleConstant(Tensor& constant, const ConstantNeeds& needs, bool runnable,
                    FunctionRef<Tensor()> aligned_copy) {
  const bool realign = needs.alignment && !constant.is_aligned();
  const bool small = constant.byte_size() <= kLargestKeptConstant;
  const Tensor source = constant;
  if (realign)
    constant = runnable || small ? aligned_copy() : Tensor(source.dtype(), source.shape());
  if (runnable && (realign || needs.copied)) source.Evict();
  if (!needs.elements && !small) constant.SetData(nullptr);
}

}  // namespace

Program::Program(Graph graph, Kind kind, const CompileContext& context)
    : graph_(std::move(graph)),
      kind_(kind),
      pool_(context.pool),
      runnable_(!context.keeper.count_only()),
      limited_(context.limited) {
  if (kind == Kind::kPlain) {
    graph_.RemoveUnusedNodes();
    plan_ = PlanOrderOnly(graph_);
    CreateSteps(kind, context);
    return;
  }
  const detail::FoldAllowance allowance(graph_);  // for the subgraphs too
  const auto optimize = [&](Graph& given) {
    Optimize(given, context.level, context.registry,
             [this](const auto& op, std::span<const Value> inputs) {
               return Evaluate(op, inputs, pool_);
             });
  };
  if (cache::Journal* journal = context.keeper.journal()) {
    number_in_journal_ = journal->Optimize(graph_, optimize);
  } else {
    optimize(graph_);
  }
  plan_ = PlanMemory(graph_, pool_.size());
  layouts_ = SampleLayouts(graph_, plan_);
  CompileSizes();
  CreateSteps(kind, context);
  PrepareKernels(context.keeper);
}

Program::~Program() = default;

void Program::CreateSteps(Kind kind, const CompileContext& context) {
  // A journal needs subgraphs in a fixed order, and that of the steps may depend on the threads.
  std::map<NodeId, Step*> by_node;
  steps_.reserve(plan_.steps.size());
  for (const PlannedStep& planned : plan_.steps) {
    by_node[planned.node] = &steps_.emplace_back(Step{&graph_.node(planned.node)});
  }
  for (const auto& entry : by_node) {
    Step& step = *entry.second;
    const Node& node = *step.node;
    WithContext([&] { return node.op->Describe(); },
                [&] {
                  if (runnable_ || node.op->definition().kernel != nullptr)
                    step.kernel.emplace(node.op);
                  for (const Subgraph& subgraph : node.subgraphs) {
                    step.subgraphs.push_back(
                        kind == Kind::kPlain
                            ? std::make_unique<const Executable>(*subgraph.graph, context)
                            : Executable::ForSubgraph(subgraph, context));
                  }
                });
  }
}

// Each constant is settled as soon as its last reader is prepared, so that a weight and its packed
// copy are both held only for one node at a time. The largest go first, while little else is held.
void Program::PrepareKernels(WeightKeeper& keeper) {
  std::vector<ConstantNeeds> needs(graph_.value_count());
  for (ValueId id = 0; id < graph_.value_count(); ++id) {
    needs[id].unprepared_readers = graph_.value(id).consumers.size();
    needs[id].elements = graph_.value(id).uses_as_output > 0;
    needs[id].only_captured = !needs[id].elements;
  }
  std::multimap<int64_t, Step*, std::greater<>> by_weight;
  for (Step& step : steps_) {
    int64_t bytes = 0;
    for (const SymTensor* input : graph_.InputInfo(*step.node)) {
      if (input != nullptr) bytes += input->constant.byte_size();
    }
    by_weight.emplace(bytes, &step);
  }
  for (const auto& entry : by_weight) {
    Step& step = *entry.second;
    const Node& node = *step.node;
    uint64_t released = 0;
    const auto inputs = graph_.InputInfo(node);
    NodeWeights store(keeper, number_in_journal_, node, inputs);
    if (step.kernel) {
      released = WithContext([&] { return node.op->Describe(); },
                             [&] { return step.kernel->Prepare(inputs, pool_, &store); });
      store.AddTo(weights_);
    }
    bool subgraphs_planned = true;
    for (const auto& subgraph : step.subgraphs) {
      subgraphs_planned &= subgraph->planned() != nullptr;
      if (subgraph->planned() != nullptr) weights_.Add(subgraph->planned()->weights());
    }
    for (int i = 0; i < static_cast<int>(node.inputs.size()); ++i) {
      const ValueId id = node.inputs[i];
      if (id == kNoValue || !graph_.value(id).info.is_constant()) continue;
      const bool captured = i >= node.op->input_count();
      if (!captured && i < 64 && (released >> i & 1) != 0) {
        needs[id].copied = true;
      } else {
        needs[id].elements = true;
        needs[id].alignment |= !captured && step.kernel && !step.kernel->ReadsMisaligned(i);
        needs[id].only_captured &= captured && subgraphs_planned;
      }
      if (--needs[id].unprepared_readers > 0) continue;
      Tensor& constant = graph_.value(id).info.constant;
      SettleConstant(constant, needs[id], runnable_, [&] { return store.Realigned(i, constant); });
    }
  }
  for (ValueId id = 0; id < graph_.value_count(); ++id) {
    const Tensor& constant = graph_.value(id).info.constant;
    const bool untouched =
        needs[id].only_captured && FileMapping::Of(constant.owner().get()) != nullptr;
    if (graph_.value(id).used() && constant.defined() && !untouched) {
      weights_.Add(constant.bytes(), constant.byte_size());
    }
  }
}

Program::Binding Program::BindingOf(ValueId value, const SymShape& dims) {
  Binding binding{value};
  for (const SymDim& dim : dims) binding.registers.push_back(sizes_.Add(dim));
  return binding;
}

void Program::CompileSizes() {
  for (const Port& input : graph_.inputs) {
    input_shapes_.push_back(
        BindingOf(input.value, graph_.value(input.value).info.shape.value_or(SymShape())));
  }
  result_shape_of_.assign(graph_.value_count(), -1);
  for (ValueId id = 0; id < graph_.value_count(); ++id) {
    const GraphValue& value = graph_.value(id);
    if (value.producer != kNoNode && value.info.is_sized()) {
      result_shape_of_[id] = static_cast<int>(result_shapes_.size());
      result_shapes_.push_back(BindingOf(id, *value.info.shape));
    } else if (value.producer == kNoNode && value.used() && value.info.elements) {
      expression_lists_.push_back(BindingOf(id, *value.info.elements));
    }
  }
  for (const Block& block : plan_.blocks) block_registers_.push_back(sizes_.Add(block.bytes));
  for (const Condition& guard : graph_.guards) sizes_.AddGuard(guard);
}

const Program* Program::PlannedSubgraph(size_t step, size_t index) const {
  return steps_[step].subgraphs[index]->planned();
}

int64_t Program::HeldArenaBytes() const {
  int64_t bytes = 0;
  for (const Step& step : steps_) {
    for (const auto& subgraph : step.subgraphs) bytes += subgraph->HeldArenaBytes();
  }
  const std::lock_guard lock(mutex_);
  for (const auto& frame : idle_frames_) bytes += frame->arena_bytes();
  return bytes;
}

void Program::ForgetFrames() const { detail::Abandon(idle_frames_); }

void Program::ReleaseArenas() const {
  for (const Step& step : steps_) {
    for (const auto& subgraph : step.subgraphs) subgraph->ReleaseArenas();
  }
  const std::lock_guard lock(mutex_);
  idle_frames_.clear();
}

std::optional<std::vector<Value>> Program::Run(std::span<const Value> inputs,
                                               const RunOptions& options) const {
  std::unique_ptr<Frame> frame;
  {
    const std::lock_guard lock(mutex_);
    if (!idle_frames_.empty()) {
      frame = std::move(idle_frames_.back());
      idle_frames_.pop_back();
    }
    runs_with_spare_frames_ = idle_frames_.empty() ? 0 : runs_with_spare_frames_ + 1;
    if (runs_with_spare_frames_ == kRunsBeforeDroppingFrame) {
      idle_frames_.erase(idle_frames_.begin());
      runs_with_spare_frames_ = 0;
    }
  }
  if (!frame)
    frame = std::make_unique<Frame>(*this,
                                    limited_ ? Arena::Policy::kExact : Arena::Policy::kShrinking);
  // A run that throws takes its frame with it, so no half-finished state is ever reused.
  std::optional<std::vector<Value>> outputs = frame->Run(inputs, options);
  const std::lock_guard lock(mutex_);
  idle_frames_.push_back(std::move(frame));
  return outputs;
}

}  // namespace lampo
