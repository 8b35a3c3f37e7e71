// The steps of a recurrent layer, for an operator that multiplies by its weights in its own way.
#pragma once

#include "lampo/op/kernel.h"
#include "lampo/ops/recurrent/recurrence/gate_function.h"

namespace lampo::ops::recurrence {

/// Each writes a dense row of sums, of all the gates, for each of its vectors.
class GateProducts {
 public:
  /// For all of X. `bias` may be null.
  virtual void WeighInputs(int direction, const float* bias, float* sums) const = 0;
  /// For the states of the whole batch.
  virtual void WeighStates(int direction, const float* states, float* sums) const = 0;

 protected:
  ~GateProducts() = default;
};

/// Fills the outputs of a float32 node whose W and R are transposed, taking StateScratch.
void SweepWith(const GateProducts& products, const std::array<GateFunctions, 2>& functions,
               RuntimeContext& rt);

}  // namespace lampo::ops::recurrence
