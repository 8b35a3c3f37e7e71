#include "lampo/op/kernel.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/coded/coded_binary/attrs.h"
#include "lampo/ops/math/broadcast/loop.h"

namespace lampo::ops::coded_binary {
namespace {

std::optional<cpu::Coding> OperandCoding(const Tensor& operand, const CodingAttrs& attrs) {
  return operand.dtype() == kFloat32 ? std::nullopt : std::optional(attrs.For(operand.dtype()));
}

class CodedBinary final : public KernelBase {
 public:
  static constexpr bool CanRunInPlace() { return true; }
  static constexpr uint32_t InPlaceInputs() { return 0b11; }

  void Run(RuntimeContext& rt) const override {
    const auto& attrs = rt.Attrs<CodedBinaryAttrs>();
    const Tensor& a = rt.Input(0);
    const Tensor& b = rt.Input(1);
    Tensor& y = rt.Output(0);
    const std::optional<cpu::Coding> first = OperandCoding(a, attrs.a);
    const std::optional<cpu::Coding> second = OperandCoding(b, attrs.b);
    const cpu::Encoding result = attrs.y.For(y.dtype());
    broadcast::Loop(y, y.dtype())
        .Read(a, a.dtype())
        .Read(b, b.dtype())
        .Run(rt.pool(), [&](const broadcast::ElementRun& run) {
          cpu::CodedBinary(attrs.op, {run.inputs[0], first}, {run.inputs[1], second}, result,
                           run.Output<uint8_t>(), run.count);
        });
  }
};

}  // namespace

void AddKernels(Registrar& registrar) { registrar.Kernel<CodedBinary>("lampo:QuantizedBinary"); }

}  // namespace lampo::ops::coded_binary
