#include "lampo/op/kernel.h"

#include "lampo/cpu/softmax.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/coded_operand/coding.h"
#include "lampo/ops/contrib_qlinear/qlinear_softmax/attrs.h"

namespace lampo::ops::qlinear_softmax {
namespace {

class CodedSoftmax final : public KernelBase {
 public:
  void Run(RuntimeContext& rt) const override {
    const Tensor& x = rt.Input(0);
    const auto row = rt.Attrs<QLinearSoftmaxAttrs>().Row(x.rank());
    const cpu::AxisShape rows{ElementCount(x.shape(), 0, row.begin),
                              ElementCount(x.shape(), row.begin, row.end),
                              ElementCount(x.shape(), row.end, x.rank())};
    auto* values = rt.Scratch<float>(x.size());
    coded_operand::Coding(rt, 1).Decode(x.bytes(), values, x.size());
    cpu::Softmax(rows, values, values, rt.pool());
    coded_operand::Coding(rt, 3).Encode(values, rt.Output(0).mutable_bytes(), x.size());
  }
};

}  // namespace

void AddKernels(Registrar& registrar) {
  registrar.Kernel<CodedSoftmax>("com.microsoft:QLinearSoftmax");
}

}  // namespace lampo::ops::qlinear_softmax
