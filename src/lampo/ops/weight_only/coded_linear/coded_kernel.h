// The kernel of every product by a quantised weight.
#pragma once

#include <optional>

#include "lampo/cpu/nibble_matrix.h"
#include "lampo/op/kernel.h"
#include "lampo/ops/weight_only/coded_linear/operands.h"

namespace lampo::ops::coded_linear {

class CodedKernel : public KernelBase {
 public:
  static constexpr bool ComputesInFloat32() { return true; }

  explicit CodedKernel(const CodedOperands& operands) : operands_(operands) {}

  void Prepare(PrepareContext& ctx) final;
  void Run(RuntimeContext& rt) const final;

 private:
  CodedOperands operands_;
  std::optional<cpu::NibbleMatrix> packed_;
};

}  // namespace lampo::ops::coded_linear
