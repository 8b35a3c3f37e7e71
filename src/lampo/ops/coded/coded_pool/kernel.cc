#include "lampo/op/kernel.h"

#include "lampo/cpu/coded_pool.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/coded/coded_pool/attrs.h"
#include "lampo/ops/conv/fused_pool/placement.h"

namespace lampo::ops::coded_pool {
namespace {

class CodedPool final : public KernelBase {
 public:
  void Run(RuntimeContext& rt) const override {
    const auto& attrs = rt.Attrs<CodedPoolAttrs>();
    const Tensor& x = rt.Input(0);
    Tensor& y = rt.Output(0);
    cpu::PoolCodes(fused_pool::ToPoolOp(attrs.pool),
                   fused_pool::PlacePool(attrs.pool, x.shape(), y.shape()), attrs.x.For(x.dtype()),
                   attrs.y.For(y.dtype()), CodesOf(x), MutableCodesOf(y), rt.pool());
  }
};

}  // namespace

void AddKernels(Registrar& registrar) { registrar.Kernel<CodedPool>("lampo:QuantizedPool"); }

}  // namespace lampo::ops::coded_pool
