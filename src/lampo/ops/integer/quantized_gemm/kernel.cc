#include "lampo/op/kernel.h"

#include <algorithm>

#include "lampo/op/registrar.h"
#include "lampo/ops/integer/byte_product/product.h"
#include "lampo/ops/integer/quantized_gemm/attrs.h"

namespace lampo::ops::quantized_gemm {
namespace {

using byte_product::FactorOf;
using byte_product::ZeroPointsOf;

// A row of C with all its `n` elements, which may take `room`.
const int32_t* RowOfAddends(const Tensor& c, int64_t row, int64_t n, int32_t* room) {
  if (c.rank() > 0 && c.dim(-1) == n) return c.Data<int32_t>() + row * n;
  std::fill_n(room, n, c.Data<int32_t>()[row]);
  return room;
}

class QuantizedGemm final : public KernelBase {
 public:
  void Prepare(PrepareContext& ctx) override {
    b_.Prepare(ctx, kB, ctx.Attrs<QuantizedGemmAttrs>().transpose_b);
  }

  void Run(RuntimeContext& rt) const override {
    Tensor& y = rt.Output(0);
    const int64_t n = y.dim(1);
    cpu::IntegerOutput output = ScaledOutput(rt);
    const Tensor* c = rt.OptionalInput(kC);
    if (c == nullptr) return Sum(rt, output);
    auto* room = rt.Scratch<int32_t>(n);
    if (c->rank() < 2 || c->dim(0) == 1) {
      output.bias = RowOfAddends(*c, 0, n, room);
      return Sum(rt, output);
    }
    auto* sums = rt.Scratch<int32_t>(y.size());
    Sum(rt, {.data = sums});
    for (int64_t i = 0; i < y.dim(0); ++i) {
      output.bias = RowOfAddends(*c, i, n, room);
      cpu::FinishIntegerSums(sums + i * n, n, 1, n, output.At(i, 0));
    }
  }

 private:
  static cpu::IntegerOutput ScaledOutput(RuntimeContext& rt) {
    cpu::IntegerOutput output = byte_product::OutputInto(rt.Output(0), rt, kYScale);
    output.stride = rt.Output(0).dim(1);
    output.scale = rt.Attrs<QuantizedGemmAttrs>().alpha * *rt.Input(kAScale).Data<float>();
    const Tensor& b_scale = rt.Input(kBScale);
    if (b_scale.size() == 1) {
      output.scale *= *b_scale.Data<float>();
    } else {
      output.column_scales = b_scale.Data<float>();
    }
    return output;
  }

  void Sum(RuntimeContext& rt, const cpu::IntegerOutput& output) const {
    const auto& attrs = rt.Attrs<QuantizedGemmAttrs>();
    b_.Multiply(FactorOf(rt.Input(kA), {}, ZeroPointsOf(rt, kAZeroPoint), attrs.transpose_a),
                FactorOf(rt.Input(kB), {}, ZeroPointsOf(rt, kBZeroPoint), attrs.transpose_b),
                output, rt);
  }

  byte_product::RightFactor b_;
};

}  // namespace

void AddKernels(Registrar& registrar) { registrar.Kernel<QuantizedGemm>(kKey); }

}  // namespace lampo::ops::quantized_gemm
