#include "lampo/plan/memory_plan.h"

#include <algorithm>
#include <numeric>

#include "lampo/op/shapes_context.h"
#include "lampo/plan/node_order.h"
#include "lampo/plan/packing.h"

namespace lampo {
namespace {

// For each value, the last step that makes or reads it; -1 if none does.
std::vector<int> LastSteps(const Graph& graph, const std::vector<PlannedStep>& steps) {
  std::vector<int> last(graph.value_count(), -1);
  for (size_t step = 0; step < steps.size(); ++step) {
    const Node& node = graph.node(steps[step].node);
    for (const ValueIds* values : {&node.inputs, &node.outputs}) {
      for (const ValueId value : *values) {
        if (value != kNoValue) last[value] = static_cast<int>(step);
      }
    }
  }
  return last;
}

class BlockPlanner {
 public:
  BlockPlanner(const Graph& graph, int threads, MemoryPlan& plan)
      : graph_(graph),
        threads_(threads),
        plan_(plan),
        last_step_(LastSteps(graph, plan.steps)),
        escapes_(graph.value_count()) {
    // A view keeps its source alive, and hands it to the caller if the view is an output.
    for (const Port& output : graph.outputs()) escapes_[output.value] = true;
    for (auto step = plan.steps.rbegin(); step != plan.steps.rend(); ++step) {
      if (!step->is_view) continue;
      const Node& node = graph.node(step->node);
      const ValueId source = node.inputs[0];
      last_step_[source] = std::max(last_step_[source], last_step_[node.output()]);
      if (escapes_[node.output()]) escapes_[source] = true;
    }
  }

  void PlanStep(int index) {
    PlannedStep& step = plan_.steps[index];
    const Node& node = graph_.node(step.node);
    step.settled =
        !node.deferred && node.subgraphs.empty() && AllSized(node.inputs) && AllSized(node.outputs);
    if (step.is_view) {
      plan_.block_of[node.output()] = plan_.block_of[node.inputs[0]];
      return;
    }
    if (step.settled) {
      const SymDim scratch = ScratchOf(graph_, node, threads_);
      step.settled = scratch.is_known();
      if (step.settled && scratch != 0) step.scratch_block = NewBlock(scratch, index, index);
    }
    if (!node.subgraphs.empty()) return;  // its results come from the subgraph's own run

    for (const ValueId output : node.outputs) {
      if (output == kNoValue || escapes_[output]) continue;
      const SymTensor& info = graph_.value(output).info;
      if (!info.is_sized() || info.dtype() == kString) continue;
      // The product of long expressions may be too long to follow.
      const SymDim bytes = BytesOf(info);
      if (!bytes.is_known()) continue;
      int block = step.settled && output == node.output() ? ReusableBlock(node, index) : kNoBlock;
      if (block == kNoBlock) block = NewBlock(bytes, index, index);
      plan_.blocks[block].last_step = last_step_[output];
      plan_.block_of[output] = block;
    }
  }

 private:
  bool AllSized(const ValueIds& values) const {
    return std::all_of(values.begin(), values.end(), [&](ValueId value) {
      return value == kNoValue || graph_.value(value).info.is_sized();
    });
  }

  int NewBlock(const SymDim& bytes, int first, int last) {
    plan_.blocks.push_back({bytes, first, last});
    return static_cast<int>(plan_.blocks.size()) - 1;
  }

  // The block of an input that output 0 may overwrite.
  int ReusableBlock(const Node& node, int step) const {
    const KernelFn* kernel = node.op->definition().kernel;
    if (kernel == nullptr) return kNoBlock;
    const SymTensor& output = graph_.value(node.output()).info;
    const auto block_at = [&](int i) {
      return node.inputs[i] == kNoValue ? kNoBlock : plan_.block_of[node.inputs[i]];
    };
    const auto may_overwrite = [&](int i) {
      const SymTensor& input = graph_.value(node.inputs[i]).info;
      return i < 32 && (kernel->in_place_inputs >> i & 1) != 0 &&
             ElementSize(input.dtype()) == ElementSize(output.dtype()) &&
             BytesOf(input) == BytesOf(output);
    };
    const int count = node.op->input_count();
    for (int i = 0; i < std::min(count, 32); ++i) {
      const int block = block_at(i);
      if (block == kNoBlock || plan_.blocks[block].last_step != step || !may_overwrite(i)) continue;
      bool safe = true;
      for (int other = 0; other < count; ++other) {
        if (block_at(other) != block) continue;
        safe &= node.inputs[other] == node.inputs[i] && may_overwrite(other);
      }
      if (safe) return block;
    }
    return kNoBlock;
  }

  const Graph& graph_;
  int threads_;
  MemoryPlan& plan_;
  std::vector<int> last_step_;
  std::vector<bool> escapes_;
};

MemoryPlan PlanSteps(const Graph& graph, std::span<const NodeId> order) {
  MemoryPlan plan;
  plan.block_of.assign(graph.value_count(), kNoBlock);
  for (const NodeId id : order) {
    plan.steps.push_back({.node = id, .is_view = IsViewNode(graph.node(id))});
  }
  const std::vector<int> last = LastSteps(graph, plan.steps);
  for (ValueId id = 0; id < graph.value_count(); ++id) {
    const GraphValue& value = graph.value(id);
    if (value.producer != kNoNode && value.uses_as_output == 0) {
      plan.steps[last[id]].last_uses.push_back(id);
    }
  }
  return plan;
}

MemoryPlan PlanBlocks(const Graph& graph, std::span<const NodeId> order, int threads) {
  MemoryPlan plan = PlanSteps(graph, order);
  BlockPlanner planner(graph, threads, plan);
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    WithContext([&] { return graph.node(plan.steps[step].node).op->Describe(); },
                [&] { planner.PlanStep(static_cast<int>(step)); });
  }
  return plan;
}

// The written order tends to suit the caches, so another has to gain something worth having at the
// typical sizes, and lose nothing at the others.
bool IsLeaner(const MemoryPlan& plan, const MemoryPlan& written, std::span<SampleSizes> samples) {
  std::vector<int64_t> by_step;
  for (SampleSizes& sample : samples) {
    const int64_t before = LowerBound(written.blocks, sample.Of(written.blocks), by_step);
    const int64_t gain = before - LowerBound(plan.blocks, sample.Of(plan.blocks), by_step);
    if (gain < 0 || (&sample == samples.data() && gain <= before / 50)) return false;
  }
  return true;
}

}  // namespace

bool IsViewNode(const Node& node) {
  const OpDefinition& definition = node.op->definition();
  if (definition.kernel != nullptr) return definition.kernel->is_view;
  return definition.schema != nullptr && definition.schema->view;
}

ValueId ViewSource(const Graph& graph, ValueId value) {
  while (true) {
    const NodeId producer = graph.value(value).producer;
    if (producer == kNoNode || !IsViewNode(graph.node(producer))) return value;
    value = graph.node(producer).inputs[0];
  }
}

std::vector<ValueId> ViewSources(const Graph& graph, std::span<const NodeId> order) {
  std::vector<ValueId> sources(graph.value_count());
  std::iota(sources.begin(), sources.end(), 0);
  for (const NodeId id : order) {
    const Node& node = graph.node(id);
    if (IsViewNode(node)) sources[node.output()] = sources[node.inputs[0]];
  }
  return sources;
}

SymDim BytesOf(const SymTensor& info) {
  if (!info.type.is_tensor() || !info.type.known() || !info.shape) return SymDim::Unknown();
  return ElementCount(*info.shape) * ElementSize(info.dtype());
}

SymDim ScratchOf(const Graph& graph, const Node& node, int threads) {
  const auto inputs = graph.InputInfo(node);
  ShapesContext ctx(*node.op, {.inputs = inputs,
                               .symbolic = true,
                               .threads = threads,
                               .prepared_inputs = ConstantInputs(inputs)});
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    if (node.outputs[i] != kNoValue) ctx.outputs()[i] = graph.value(node.outputs[i]).info;
  }
  return ctx.ScratchBytes();
}

MemoryPlan PlanOrderOnly(const Graph& graph) { return PlanSteps(graph, graph.Order()); }

MemoryPlan PlanMemory(const Graph& graph, int threads) {
  const std::vector<NodeId> order = graph.Order();
  MemoryPlan written = PlanBlocks(graph, order, threads);
  std::vector<SampleSizes> samples = SampleSizes::For(graph);
  if (const auto leaner = LeanerOrder(graph, order, samples.front())) {
    MemoryPlan plan = PlanBlocks(graph, *leaner, threads);
    if (IsLeaner(plan, written, samples)) return plan;
  }
  return written;
}

}  // namespace lampo
