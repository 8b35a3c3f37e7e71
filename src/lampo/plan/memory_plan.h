// Decides, with symbolic sizes, when each node runs and which values share memory.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lampo/graph/graph.h"

namespace lampo {

inline constexpr int kNoBlock = -1;

/// A stretch of the arena, in use from one step to another, both included.
struct Block {
  SymDim bytes;
  int first_step = 0;
  int last_step = 0;
};

struct PlannedStep {
  NodeId node = kNoNode;
  /// Whether its sizes and checks are all settled before the run, so that only the kernel is left.
  bool settled = false;
  /// Whether its output is its first input's memory under another shape.
  bool is_view = false;
  int scratch_block = kNoBlock;
  /// The values made in this run that nothing reads after this step.
  std::vector<ValueId> last_uses;
};

struct MemoryPlan {
  std::vector<PlannedStep> steps;
  std::vector<Block> blocks;
  /// For each value, its block. Inputs, constants, outputs, containers, strings and values whose
  /// size depends on data have none, and neither has a view of one of those.
  std::vector<int> block_of;
};

/// The plan for an inferred graph. Nodes keep their order unless another needs less memory. Views
/// share their input's block, and so does the output of a kernel that can run in place, if nothing
/// else needs that block afterwards.
MemoryPlan PlanMemory(const Graph& graph, int threads);

/// A plan with no arena and nothing settled, which needs no inference.
MemoryPlan PlanOrderOnly(const Graph& graph);

/// Whether the node's output is its first input's memory under another shape.
bool IsViewNode(const Node& node);

/// The value whose memory this one is: itself, unless it is a view.
ValueId ViewSource(const Graph& graph, ValueId value);

/// For each value, the one whose memory it is: itself, unless it is a view.
std::vector<ValueId> ViewSources(const Graph& graph, std::span<const NodeId> order);

/// The bytes of a tensor's elements. Unknown for a container, or if its type or rank is.
SymDim BytesOf(const SymTensor& info);

/// The scratch memory of an inferred node whose kernel is prepared.
SymDim ScratchOf(const Graph& graph, const Node& node, int threads);

}  // namespace lampo
