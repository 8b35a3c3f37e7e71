#include "lampo/op/kernel.h"

#include "lampo/op/registrar.h"
#include "lampo/ops/weight_only/coded_linear/coded_kernel.h"
#include "lampo/ops/weight_only/matmul_nbits/attrs.h"

namespace lampo::ops::matmul_nbits {
namespace {

class MatMulNBits final : public coded_linear::CodedKernel {
 public:
  explicit MatMulNBits(const Operation& op)
      : CodedKernel(op.Attrs<MatMulNBitsAttrs>().Operands()) {}
};

}  // namespace

void AddKernels(Registrar& registrar) {
  registrar.Kernel<MatMulNBits>("com.microsoft:MatMulNBits");
}

}  // namespace lampo::ops::matmul_nbits
