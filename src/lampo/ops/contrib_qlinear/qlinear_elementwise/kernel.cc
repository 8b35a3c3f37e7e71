#include "lampo/op/kernel.h"

#include "lampo/cpu/elementwise.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/coded_operand/coding.h"
#include "lampo/ops/contrib_qlinear/qlinear_elementwise/attrs.h"
#include "lampo/ops/math/broadcast/loop.h"

namespace lampo::ops::qlinear_elementwise {
namespace {

using broadcast::ElementRun;
using broadcast::kMaxRunLength;
using coded_operand::Coding;

// Has `combine` turn runs of the operands at inputs `first` and `first + 3` into the result, in the
// first one's place. The inputs before them are the run's further ones.
void CombineOperands(RuntimeContext& rt, int first,
                     FunctionRef<void(const ElementRun&, float*, const float*)> combine) {
  const Coding a(rt, first + 1);
  const Coding b(rt, first + 4);
  const Coding result(rt, first + 6);
  const DataType type = rt.Output(0).dtype();
  broadcast::Loop loop(rt.Output(0), type);
  loop.Read(rt.Input(first), type).Read(rt.Input(first + 3), type);
  for (int i = 0; i < first; ++i) loop.Read(rt.Input(i), rt.Input(i).dtype());
  loop.Run(rt.pool(), [&](const ElementRun& run) {
    float left[kMaxRunLength];
    float right[kMaxRunLength];
    a.Decode(run.inputs[0], left, run.count);
    b.Decode(run.inputs[1], right, run.count);
    combine(run, left, right);
    result.Encode(left, run.output, run.count);
  });
}

template <cpu::BinaryOp kOp>
class Arithmetic final : public KernelBase {
 public:
  void Run(RuntimeContext& rt) const override {
    CombineOperands(rt, 0, [](const ElementRun& run, float* left, const float* right) {
      cpu::Binary(kOp, left, right, left, run.count);
    });
  }
};

class Choice final : public KernelBase {
 public:
  void Run(RuntimeContext& rt) const override {
    CombineOperands(rt, 1, [](const ElementRun& run, float* left, const float* right) {
      const auto* condition = run.Input<uint8_t>(2);
      for (int64_t i = 0; i < run.count; ++i) left[i] = condition[i] != 0 ? left[i] : right[i];
    });
  }
};

class Activation final : public KernelBase {
 public:
  explicit Activation(const Operation& op) {
    if (op.key() != "com.microsoft:QLinearLeakyRelu") return;
    activation_ = {cpu::ActivationKind::kLeakyRelu, op.Attrs<QLinearLeakyReluAttrs>().alpha};
  }

  void Run(RuntimeContext& rt) const override {
    const Coding x(rt, 1);
    const Coding y(rt, 3);
    const DataType type = rt.Output(0).dtype();
    broadcast::Loop loop(rt.Output(0), type);
    loop.Read(rt.Input(0), type).Run(rt.pool(), [&](const ElementRun& run) {
      float values[kMaxRunLength];
      x.Decode(run.inputs[0], values, run.count);
      cpu::Unary(activation_, values, values, run.count);
      y.Encode(values, run.output, run.count);
    });
  }

 private:
  cpu::Activation activation_{cpu::ActivationKind::kSigmoid};
};

}  // namespace

void AddKernels(Registrar& registrar) {
  registrar.Kernel<Arithmetic<cpu::BinaryOp::kAdd>>("com.microsoft:QLinearAdd");
  registrar.Kernel<Arithmetic<cpu::BinaryOp::kMul>>("com.microsoft:QLinearMul");
  registrar.Kernel<Activation>("com.microsoft:QLinearSigmoid");
  registrar.Kernel<Activation>("com.microsoft:QLinearLeakyRelu");
  registrar.Kernel<Choice>("com.microsoft:QLinearWhere");
}

}  // namespace lampo::ops::qlinear_elementwise
