// Runs a model again and again on tensors that it holds, with a frame of its own.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lampo/runtime/frame.h"
#include "lampo/runtime/session_parts.h"
#include "lampo/state/graph_form.h"
#include "lampo/state/held_tensor.h"

namespace lampo::detail {

inline constexpr int kNoInput = -1;

/// An output that is kept, and the input that it is in the next run, if any.
struct StateLink {
  int output = 0;
  int input = kNoInput;
};

class StateRunner {
 public:
  /// Compiles the model in this `form`, with every cache turned that can then grow in place.
  StateRunner(const SessionParts& session, std::vector<StateLink> links, GraphForm form = {});

  const SessionParts& session() const { return session_; }
  const std::vector<StateLink>& links() const { return links_; }
  /// By link.
  const HeldTensor& held(size_t link) const { return held_[link]; }
  bool grows_in_place(size_t link) const { return in_place_[link]; }

  void Set(size_t link, const Tensor& value);
  void Clear(size_t link) { held_[link].Clear(); }
  /// Tensors that grow in place get room for this many positions in their next run.
  void Reserve(int64_t positions) { reserved_ = positions; }
  /// Compiles the model again, for inputs that give different sizes to axes of one name.
  void StopSharingSymbols();

  /// Takes a value for each input of the model, and fills in the linked ones itself. `outputs`, if
  /// given, gets one for each output that is not linked. Allocates nothing if the sizes are all
  /// planned and fit the memory that it has. Returns false, having run nothing, if the inputs do
  /// not fit the plan.
  bool RunPlanned(std::vector<Value>& inputs, const RunOptions& options,
                  std::vector<Value>* outputs = nullptr);

  /// Runs the session as usual, on copies of the held tensors, and returns the named values.
  std::vector<Value> RunCopying(Feeds feeds, std::vector<std::string> names,
                                const RunOptions& options);

 private:
  void Compile(bool share_symbols);
  void LendMemory();

  SessionParts session_;
  std::vector<StateLink> links_;
  GraphForm form_;
  std::shared_ptr<MemoryMeter> meter_;
  bool shares_symbols_ = true;
  int64_t reserved_ = 0;

  std::shared_ptr<const Executable> executable_;
  std::unique_ptr<Frame> frame_;
  std::vector<HeldTensor> held_;
  std::vector<bool> in_place_;
};

}  // namespace lampo::detail
