// The memory and the changing state of one run of a program, kept for the next.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "lampo/op/run_control.h"
#include "lampo/runtime/arena.h"
#include "lampo/runtime/program.h"

namespace lampo {

class Frame {
 public:
  Frame(const Program& program, Arena::Policy policy);

  /// See Program::Run.
  std::optional<std::vector<Value>> Run(std::span<const Value> inputs, const RunOptions& options);

  // The steps of Run, for a caller that keeps the frame and has memory for the outputs.

  /// Sizes everything for inputs of these shapes. False if they do not fit the plan.
  bool Fit(std::span<const Value> inputs);
  /// After Fit, the type and shape of an output; null unless it is planned and a node makes it.
  const Tensor* PlannedOutput(int output) const;
  /// Offers memory for a planned output in the next Execute. It must be large enough.
  void Lend(int output, const Buffer& memory);
  void Execute(std::span<const Value> inputs, const RunOptions& options);
  /// It may be borrowed, and is valid until Release.
  const Value& Output(int output) const { return slots_[program_.graph_.outputs()[output].value]; }
  Value OwnedOutput(int output) const;
  /// Lets go of the inputs, the outputs and what was lent.
  void Release();

  int64_t arena_bytes() const { return arena_.size(); }

 private:
  // Where a step's operands are among slots_.
  struct Operands {
    std::vector<const Value*> inputs;
    std::vector<Value*> outputs;
  };

  bool ReadSizes(std::span<const Value> inputs, bool& changed);
  bool Bind();
  void PlaceBlocks();
  Shape DimsOf(const Program::Binding& binding) const;
  std::byte* BlockAddress(int block) const { return arena_.data() + placement_.offsets()[block]; }

  void GiveMemory(ValueId id);
  void RunTimedSteps(std::vector<NodeProfile>& profile);
  void RunStep(size_t index);
  void RunSettled(size_t index);
  void RunDeferred(size_t index);
  void CheckAgainstPlan(ValueId id, const Value& value) const;

  const Program& program_;
  /// By value.
  std::vector<Value> slots_;
  std::vector<Operands> operands_;
  /// The memory of the program's expression lists.
  std::vector<Tensor> lists_;
  /// By value; empty until something is lent.
  std::vector<Buffer> lent_;

  std::vector<int64_t> registers_;
  /// By register: the run in which an input last set it.
  std::vector<uint64_t> set_in_run_;
  uint64_t run_ = 0;
  bool bound_ = false;

  std::optional<uint64_t> seed_;
  /// For the step that is running.
  RunControl control_;

  std::vector<int64_t> block_bytes_;
  Placement placement_;
  Arena arena_;
};

}  // namespace lampo
