// A graph that runs on any valid inputs: by its plan where that holds, and plainly where not.
#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "lampo/base/fork.h"
#include "lampo/runtime/program.h"

namespace lampo {

class Executable {
 public:
  /// Runs plainly until Plan is called.
  Executable(Graph graph, const CompileContext& context)
      : source_(std::move(graph)), context_(context) {}

  /// A subgraph, planned for what inference knew of its inputs if that can be done.
  static std::unique_ptr<const Executable> ForSubgraph(const Subgraph& subgraph,
                                                       const CompileContext& context);

  /// A model's main graph, planned for its declared inputs. See Plan.
  static std::shared_ptr<const Executable> ForModel(Graph graph, const CompileContext& context,
                                                    bool share_symbols);

  /// Compiles the fast program for inputs like these, one for each of the graph's. A dimension may
  /// be any expression: equal ones are planned as equal, if `share_symbols`, and nothing else about
  /// them is relied on. An input with a `constant` must get that tensor in every run. Throws if
  /// inference finds a contradiction.
  void Plan(std::span<const SymTensor> inputs, bool share_symbols);

  /// Null unless planned.
  const Program* planned() const { return planned_.get(); }

  /// See Program::Run.
  std::vector<Value> Run(std::span<const Value> inputs, const RunOptions& options) const;

  /// All the weights that it holds, the graph's own included. 0 unless made by ForModel.
  int64_t weights_bytes() const { return weights_bytes_; }
  void AddWeightsTo(WeightTally& tally) const;
  /// See Program.
  int64_t HeldArenaBytes() const { return planned_ ? planned_->HeldArenaBytes() : 0; }
  void ReleaseArenas() const {
    if (planned_) planned_->ReleaseArenas();
  }

 private:
  Graph source_;
  CompileContext context_;
  std::unique_ptr<const Program> planned_;
  int64_t weights_bytes_ = 0;
  mutable std::unique_ptr<const Program> plain_;
  mutable detail::ForkSafeMutex mutex_{[this] { detail::Abandon(plain_); }};
};

}  // namespace lampo
