// A graph compiled to a list of steps.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "lampo/base/fork.h"
#include "lampo/plan/arena_layout.h"
#include "lampo/plan/memory_plan.h"
#include "lampo/runtime/kept_weights.h"
#include "lampo/runtime/node_kernel.h"
#include "lampo/runtime/options.h"
#include "lampo/symbolic/dim_program.h"

namespace lampo {

class Executable;
class Frame;

/// What a session gives everything that it compiles.
struct CompileContext {
  const Registry& registry;
  ThreadPool& pool;
  GraphOptimizationLevel level;
  /// If it only counts, the programs cannot run, and need no kernels.
  WeightKeeper& keeper;
  /// Whether runs are held to a memory limit, so that no arena may be larger than its run needs.
  bool limited = false;
};

/// Immutable once compiled: all that changes in a run is in a Frame, and each run borrows its own.
class Program {
 public:
  enum class Kind : uint8_t {
    /// Optimised, packed and planned for the `info` of the graph's inputs, in which each dimension
    /// must be a constant or a lone symbol.
    kPlanned,
    /// As written. It takes any inputs, and works out shapes and allocates as it goes.
    kPlain,
  };

  Program(Graph graph, Kind kind, const CompileContext& context);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  const Graph& graph() const { return graph_; }
  const MemoryPlan& plan() const { return plan_; }
  std::span<const ArenaLayout> layouts() const { return layouts_; }
  int threads() const { return pool_.size(); }
  /// The program of one of a step's subgraphs; null if that runs plainly.
  const Program* PlannedSubgraph(size_t step, size_t index) const;
  /// What its kernels and those of its subgraphs keep, and the constants that they read.
  const WeightTally& weights() const { return weights_; }

  /// The arenas that it and its subgraphs keep for the next run, and a way to give them back.
  int64_t HeldArenaBytes() const;
  void ReleaseArenas() const;

  /// Takes a value for each input of the graph. Returns nothing, having run nothing, if they are
  /// not what the program was planned for. The results own their memory, but may share it with
  /// inputs, constants and one another.
  std::optional<std::vector<Value>> Run(std::span<const Value> inputs,
                                        const RunOptions& options) const;

 private:
  friend class Frame;

  struct Step {
    const Node* node = nullptr;
    std::optional<NodeKernel> kernel;  // only a program that cannot run may lack it
    std::vector<std::unique_ptr<const Executable>> subgraphs;
  };

  /// A value, and the registers that hold its dimensions or its elements.
  struct Binding {
    ValueId value = kNoValue;
    SmallVector<int, 6> registers;
  };

  void ForgetFrames() const;
  void CreateSteps(Kind kind, const CompileContext& context);
  void PrepareKernels(WeightKeeper& keeper);
  void CompileSizes();
  Binding BindingOf(ValueId value, const SymShape& dims);

  Graph graph_;
  Kind kind_;
  ThreadPool& pool_;
  bool runnable_;
  bool limited_;
  int64_t number_in_journal_ = 0;
  MemoryPlan plan_;
  WeightTally weights_;
  std::vector<Step> steps_;

  DimProgram sizes_;
  std::vector<Binding> input_shapes_;
  std::vector<Binding> result_shapes_;
  std::vector<Binding> expression_lists_;
  /// By value: its place in result_shapes_, or -1.
  std::vector<int> result_shape_of_;
  std::vector<int> block_registers_;
  std::vector<ArenaLayout> layouts_;

  mutable std::vector<std::unique_ptr<Frame>> idle_frames_;
  mutable int runs_with_spare_frames_ = 0;
  mutable detail::ForkSafeMutex mutex_{[this] { ForgetFrames(); }};
};

}  // namespace lampo
